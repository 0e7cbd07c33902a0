"""Timing, memory and the report that every benchmark writes to."""

import multiprocessing
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress

import psutil


def timed(work, repeats=3):
    """The best time in seconds, and the result. Repeats stop once they have taken five seconds."""
    times = []
    while len(times) < repeats and sum(times) < 5:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def isolated(function, *arguments):
    """Run a module-level function in a fresh process: its result and that process's peak bytes."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, arguments).result()


def _with_peak(function, arguments):
    return with_peak(psutil.Process(), lambda: function(*arguments))


def with_peak(process, work):
    """What `work` returns, and the most bytes that `process` held meanwhile."""
    # Sampled, because the system's own high-water mark is inherited from the parent.
    finished, peak = threading.Event(), process.memory_info().rss

    def sample():
        nonlocal peak
        with suppress(psutil.NoSuchProcess):
            while not finished.wait(0.002):
                peak = max(peak, process.memory_info().rss)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        result = work()
    finally:
        finished.set()
        sampler.join()
    return result, peak


class Report:
    """Prints a Markdown table, a row at a time, and counts the targets that were missed."""

    def __init__(self):
        self.missed = 0
        self._heading = ""

    def heading(self, title):
        """Printed with its first row, so that a heading with no rows leaves no empty table."""
        self._heading = title

    def row(self, job, ours, peer="", target="", met=None):
        if self._heading:
            self._start_table(["Job", "Cintel", "Peer", "Target", ""])
        self.missed += met is not None and not met
        verdict = "" if met is None else "met" if met else "**missed**"
        print(f"| {job} | {ours} | {peer} | {target} | {verdict} |", flush=True)

    def matrix(self, title, columns):
        """A table of its own from `{input: {job: (text, met)}}`. Bold marks a miss."""
        self.heading(title)
        self._start_table(["Job", *columns])
        for job in dict.fromkeys(job for column in columns.values() for job in column):
            cells = [column.get(job, ("", True)) for column in columns.values()]
            self.missed += sum(not met for _, met in cells)
            print(f"| {job} | {' | '.join(text if met else f'**{text}**' for text, met in cells)} |")

    def _start_table(self, headings):
        print(f"\n## {self._heading}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
        self._heading = ""

    def ratio(self, job, seconds, peer, peer_seconds, at_least=None):
        ratio = peer_seconds / seconds
        target = (f"{at_least:g}×", ratio >= at_least) if at_least else ()
        self.row(job, f"{duration(seconds)} ({ratio:.1f}×)", f"{peer} {duration(peer_seconds)}", *target)

    def time(self, job, seconds, at_most=None):
        self.row(job, duration(seconds), "", *((duration(at_most), seconds <= at_most) if at_most else ()))

    def memory(self, job, size, at_most=None):
        target = (f"{at_most / 1e9:g} GB", size <= at_most) if at_most else ()
        self.row(job, f"{size / 1e9:.2f} GB", "", *target)


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
