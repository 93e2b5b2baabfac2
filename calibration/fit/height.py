"""Fuses the estimates of the camera's height."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.camera import Camera, Floats
from calibration.camera_parameters import CAMERA_PARAMETERS, OFF_CENTRE, STRETCH, CameraParameters
from calibration.table import HeightEstimate, Hints

GIVEN_SIGMA = 0.02
FOCAL_SIGMA = 0.03  # EXIF rounds it, and focusing close changes it
LEAST_SIGMA = 0.006  # no cloth is flat enough to do better
INFORMATIVE_SIGMA = 0.2  # a height less sure than this is mostly the usual lens, assumed
CONTRADICTION_SIGMAS = 3.5


def contradicts(one: HeightEstimate, other: HeightEstimate, scale_sigma: float = 0.0) -> bool:
    sigma_log = np.linalg.norm([one.sigma, other.sigma, scale_sigma])
    return bool(abs(np.log(one.mm / other.mm)) > CONTRADICTION_SIGMAS * sigma_log)


def given_height(hints: Hints) -> HeightEstimate | None:
    return HeightEstimate(hints.camera_height_mm, GIVEN_SIGMA, "given") if hints.camera_height_mm else None


def independent_height(
    view: HeightEstimate, posts: HeightEstimate | None, hints: Hints, scale_sigma: float
) -> HeightEstimate | None:
    """Return the best estimate that does not come from the lines, unless the lines rule it out."""
    offered = (given_height(hints), posts)
    return next((one for one in offered if one and not contradicts(one, view, scale_sigma)), None)


def fuse_heights(
    view: HeightEstimate, posts: HeightEstimate | None, hints: Hints, scale_sigma: float
) -> HeightEstimate:
    """Combine the estimates by inverse variance. The sigma is widened if a typed height contradicts the picture."""
    view_sigma = float(np.hypot(view.sigma, scale_sigma))
    height = replace(view, sigma=view_sigma)
    if outside := independent_height(view, posts, hints, scale_sigma):
        share = view.sigma**2 / (view.sigma**2 + outside.sigma**2 + scale_sigma**2)
        height = HeightEstimate(
            float(outside.mm**share * view.mm ** (1 - share)),
            float(np.hypot(share * outside.sigma, (1 - share) * view_sigma)),
            outside.source if share > 0.5 or outside.source == "given" or view.source == "assumed" else view.source,
        )
    given = given_height(hints)
    if given and any(one and contradicts(given, one, sigma) for one, sigma in ((view, scale_sigma), (posts, 0.0))):
        rival = posts if posts and height.source == "given" else given
        height = replace(height, sigma=max(height.sigma, abs(float(np.log(rival.mm / height.mm))) / 2))
    return height


def at_height(camera: Camera, places: Floats, height_mm: float) -> Camera:
    """Return the camera at another height that shows these places most nearly where this one does."""
    parameters = CameraParameters.around(camera, places)
    pixels, state = camera.to_pixels(places), parameters.state(camera)
    damping = np.zeros(CAMERA_PARAMETERS)
    damping[OFF_CENTRE], damping[STRETCH] = 10.0, 1e6  # neither may drift idly
    for _ in range(6):
        seen, derivatives = parameters.place_jacobian(state, pixels)
        log_height, height_gradient = parameters.log_height(state)
        jacobian = np.vstack([derivatives.reshape(CAMERA_PARAMETERS, -1).T, np.diag(damping), 1e4 * height_gradient])
        residuals = np.concatenate(
            [(seen - places).ravel(), np.zeros(CAMERA_PARAMETERS), [1e4 * (log_height - np.log(height_mm))]]
        )
        change = np.linalg.lstsq(jacobian, residuals, rcond=None)[0]
        state = state - change
        if np.abs(change).max() < 1e-3:
            break
    return parameters.camera(state)
