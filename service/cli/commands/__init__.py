"""Each command's arguments. A command loads what it needs only when it runs, since a photo has four seconds."""

from service.cli.commands import analyze, bench, calciotto, demo, desk, doctor, serve, settings

ALL = (
    analyze.analyze,
    serve.serve,
    demo.demo,
    desk.desk,
    doctor.doctor,
    bench.bench,
    settings.settings,
    calciotto.calciotto,
)
