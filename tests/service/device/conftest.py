import pytest

from tests.service.device.fake_pi import FakePi


@pytest.fixture
def pi(tmp_path):
    """A card that has just been written with the image."""
    return FakePi(tmp_path / "pi")
