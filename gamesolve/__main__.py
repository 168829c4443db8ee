"""The entry point of the `gamesolve` command."""

import gc


def launch() -> None:
    # What imports create lives until the end, so looking for garbage in it only costs time.
    gc.disable()
    from gamesolve.cli import main

    gc.freeze()
    gc.set_threshold(50_000)  # solvers make many small objects, and few cycles
    gc.enable()
    main()


if __name__ == "__main__":
    launch()
