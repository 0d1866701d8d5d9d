"""How long it takes to convert GUM, once and ten times over."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from harness import describe_machine, in_new_process, peak_megabytes, print_table

FILES = ("dep/{}.conllu", "const/{}.ptb", "rst/gdtb/pdtb/raw/00/{}", "rst/gdtb/pdtb/gold/00/{}")


def repeat_gum(gum: Path, names: list[str], times: int, folder: Path) -> None:
    for pattern in FILES:
        (folder / pattern).parent.mkdir(parents=True)
        for name in names:
            for copy in range(times):
                shutil.copyfile(gum / pattern.format(name), folder / pattern.format(f"{name}{copy}"))


def measure(gum: Path, format: str, output: Path) -> tuple[int, int, float, float]:
    """Documents, relations, CPU seconds and peak megabytes."""
    from spacy_discourse import convert

    start = time.process_time()
    report = convert(gum, "gum", format, output)
    return report.documents, report.relations, time.process_time() - start, peak_megabytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gum", type=Path, help="the folder that holds GUM's dep/, const/ and rst/")
    parser.add_argument("--to", default="docbin", help="the format to write")
    parser.add_argument("--size", type=float, default=1.0, help="the share of GUM's documents to use")
    arguments = parser.parse_args()
    names = sorted(
        path.stem for path in arguments.gum.glob("dep/GUM_*.conllu") if "_reddit_" not in path.stem
    )
    if not (names := names[: round(len(names) * arguments.size)]):
        raise SystemExit(f"No documents of {arguments.gum}/dep were chosen. Check the folder and --size.")

    by_copies = {}
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            repeat_gum(arguments.gum, names, times, Path(folder))
            by_copies[times] = in_new_process(measure, Path(folder), arguments.to, Path(folder, "converted"))
    _, _, once, _ = by_copies[1]
    print(f"{describe_machine()}.\n\nGUM to {arguments.to}, in a new process on one core:\n")
    print_table(
        ["Copies", "Documents", "Relations", "CPU seconds", "Times the first row's", "Peak MB"],
        (
            [
                str(times),
                f"{docs:,}",
                f"{relations:,}",
                f"{seconds:.1f}",
                f"{seconds / once:.1f}",
                f"{peak:,.0f}",
            ]
            for times, (docs, relations, seconds, peak) in by_copies.items()
        ),
    )


if __name__ == "__main__":
    main()
