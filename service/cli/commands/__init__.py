"""Each command's arguments. A command imports its code only when it runs, so that the others start quickly."""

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
