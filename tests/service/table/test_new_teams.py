"""New match and Resume leave the camera running."""

from contextlib import closing
from dataclasses import replace

import pytest

from rules.values.terms import Terms
from service.capture.messages import CaptureConfig, CapturePhase, NewTeamsRequest
from service.settings import Settings
from service.settings.address import Address, SourceKind
from service.sources.demo import SETTINGS
from service.table.referee_actions import RefereeActions
from service.table.session import TableSession
from service.table.supervisor import Supervisor
from tests.service.web.table_bench import CLAIMED, camera_status, wait_for


def test_the_camera_is_told_to_learn_a_new_match_s_colours_and_is_given_a_resumed_one_s(tmp_path):
    with closing(TableSession(CaptureConfig(Address(), Settings()), tmp_path)) as session:
        supervisor, sent = Supervisor(session.config, session.receive, lambda: False), []
        supervisor._send, supervisor.restart = sent.append, None
        referee, first = RefereeActions(session, supervisor), session.logged_match.id
        session.receive(replace(camera_status(), colours=CLAIMED))
        session.save_colours()
        referee.new_match("the-next-match", Terms(), session.default_details())
        assert session.status()["colours"] == {"home": None, "away": None}
        referee.resume(first, "back-to-the-first")
    assert sent == [NewTeamsRequest((None, None)), NewTeamsRequest(CLAIMED)]


@pytest.mark.slow
def test_the_same_capture_process_judges_the_next_match(rig, camera_clip, tmp_path):
    rig.set(clip=camera_clip)
    config, phases = CaptureConfig(Address(SourceKind.PI), replace(SETTINGS, replay_mb=0)), []

    def receive(message):
        session.receive(message)
        phases.append(getattr(message, "phase", None))

    with (
        closing(TableSession(config, tmp_path / "data")) as session,
        closing(Supervisor(session.config, receive, lambda: False)) as supervisor,
    ):
        supervisor.start()
        wait_for(lambda: CapturePhase.PLAYING in phases)
        pid, before = supervisor.pid, len(phases)
        RefereeActions(session, supervisor).new_match("the-next-match", Terms(), session.default_details())
        wait_for(lambda: CapturePhase.SEARCHING in phases[before:] and all(session.status()["colours"].values()))
        wait_for(lambda: "position" in session.publisher.snapshot.texts)
        assert supervisor.pid == pid
