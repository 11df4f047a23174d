"""The installed program. It imports nothing at the top, so that Ctrl-C is quiet from the start."""


def run() -> None:
    try:
        from ppialign.cli import main, process

        process.run(main.main)
    except KeyboardInterrupt:  # before `process` has taken over the signals
        raise SystemExit(130) from None
