"""Made-up timelines of the program Shapes, whose right figures follow from arithmetic."""

import collections
import random

from support import timeline as t
from support.made_up import Scene
from support.timeline import Timeline

SYSTICK, TIMER = 15, 44


class Recording(Timeline):
    """A timeline in a Scene of its own, in which functions go by name."""

    def __init__(self, shapes, capture=None, **options):
        super().__init__(capture or Scene(shapes), **options)
        self.shapes = shapes

    def at(self, names, subject=None):
        return self.place(*self.capture.locate(names), subject)

    def sample(self, time, names, subject=None, ticks=1000):
        self.add(time, t.SAMPLE, self.at(names, subject), ticks)
        self.capture.stack(names, 1, context=self.context_of(subject), period=ticks)

    def span(self, start, end, region):
        self.add(start, t.BEGIN, region)
        self.add(end, t.END, region)

    def interrupt(self, start, end, handler):
        self.add(start, t.ENTER, handler)
        self.add(end, t.EXIT, handler)


def inversion(shapes, cycles=200, late=120, task=b"logger", region=b"cycle", **options):
    """A cycle of 109 us starts every 10 ms. Number `late` also waits 3,100 us for the logger, and
    loses 170 us to a handler: 3,379 us. The logger otherwise works for 1 ms in every fourth."""
    line = Recording(shapes, **options)
    control, logger, idle = (line.task(name) for name in (b"control", task, b"idle"))
    systick, timer = line.handler(SYSTICK), line.handler(TIMER)
    cycle, mutex = line.named(t.REGION, region), line.named(t.OBJECT, b"fs_mutex")
    depth, frame = line.named(t.LABEL, b"depth"), line.named(t.LABEL, b"frame")

    def block(time, reason, then, awaited=None):
        line.add(time, t.WAIT, awaited, reason)
        line.add(time, t.SWITCH, then)

    def wake(time, woken):
        line.add(time, t.ENTER, systick)
        line.add(time + 2, t.READY, woken)
        line.add(time + 4, t.SWITCH, woken)
        line.add(time + 10, t.EXIT, systick)

    line.add(0, t.RUNNING, control)
    block(10, t.DELAY, logger)
    block(20, t.QUEUE, idle)
    for number in range(1, cycles + 1):
        start = 10_000 * number
        if number == late:
            wake(start - 500, logger)
        wake(start, control)
        line.add(start + 10, t.BEGIN, cycle)
        line.sample(start + 50, "main parse", control, ticks=109)
        now = start + 60
        if number == late:
            block(now, t.MUTEX, logger, mutex)
            line.sample(now + 900, "main draw hash", logger)
            line.interrupt(now + 1000, now + 1170, timer)
            line.sample(now + 1900, "main draw hash", logger)
            line.add(now + 2000, t.MASK, line.at("main draw", logger))
            line.add(now + 2040, t.UNMASK, line.at("main draw", logger))
            line.sample(now + 2900, "main draw mix", logger)
            now += 3270
            line.add(now, t.READY, control)
            line.add(now, t.SWITCH, control)
        line.add(now + 59, t.END, cycle)
        line.add(now + 59, t.VALUE, depth, number % 7 - 3)
        block(now + 60, t.DELAY, logger if number == late else idle)
        if number == late:
            block(now + 100, t.QUEUE, idle)
        line.add(start + 5000, t.MARK, frame)
        if number % 4 == 1:
            wake(start + 6000, logger)
            line.sample(start + 6500, "main parse hash", logger)
            block(start + 7010, t.QUEUE, idle)
        line.sample(start + 9000, "main doze <idle>", idle, ticks=9600)
    return line


class Simulation:
    """Tasks of fixed priority that share a mutex, under nested handlers, stepped one tick at a
    time. `ticks` has, for each, who had the core and which tasks were blocked, and on what. In the
    `outages` the link loses every event."""

    def __init__(self, shapes, seed, length=4000, outages=0):
        self.random = random.Random(seed)
        self.line = line = Recording(shapes)
        self.tasks = [f"task{n}" for n in range(self.random.randint(2, 4))]
        self.subjects = {name: line.task(name.encode()) for name in [*self.tasks, "idle"]}
        self.subjects |= {f"IRQ {n}": line.handler(16 + n) for n in range(3)}
        self.subjects |= {f"{n}.job": line.named(t.REGION, f"{n}.job".encode()) for n in self.tasks}
        self.subjects["lock"] = line.named(t.OBJECT, b"lock")
        starts = self.random.sample(range(100, length - 100, 100), outages)
        self.outages = [range(start, start + self.random.randint(1, 60)) for start in starts]
        self.ticks, self.passes = [], collections.defaultdict(list)
        self.latencies = collections.defaultdict(list)
        self.blocked, self.wakes, self.readied, self.handlers = {}, {}, {}, []
        self.running, self.holder, self.lost, self.gaps, self.lost_in_all = "idle", None, 0, 0, 0
        self.programs = {name: self.program(name) for name in self.tasks}
        for self.now in range(length):
            self.step()

    def emit(self, kind, name=None, argument=0):
        """Returns when it happened, and after how many gaps; or None if the event is lost."""
        if any(self.now in outage for outage in self.outages):
            self.lost += 1
            return None
        if self.lost:
            self.line.add(self.now, t.GAP, None, self.lost)
            self.line.add(self.now, t.RUNNING, self.subjects[self.running])
            self.lost_in_all += self.lost
            self.gaps, self.lost = self.gaps + 1, 0
        self.line.add(self.now, kind, self.subjects.get(name), argument)
        return self.now, self.gaps

    def note_pass(self, name, start, end):
        if start and end and start[1] == end[1]:
            self.passes[name].append((start[0], end[0]))

    def work(self):
        for _ in range(self.random.randint(1, 12)):
            yield True

    def program(self, name):
        """Yields True for a tick of work, and False once it has blocked."""
        while True:
            begun = self.emit(t.BEGIN, f"{name}.job")
            yield from self.work()
            while self.holder:
                self.emit(t.WAIT, "lock", t.MUTEX)
                self.blocked[name] = "mutex"
                yield False
            self.holder = name
            yield from self.work()
            self.holder = None
            for waiter in [task for task, why in self.blocked.items() if why == "mutex"]:
                self.release(waiter)
            yield True
            self.note_pass(f"{name}.job", begun, self.emit(t.END, f"{name}.job"))
            self.emit(t.WAIT, None, t.DELAY)
            self.blocked[name] = "delay"
            self.wakes[name] = self.now + self.random.randint(20, 120)
            yield False

    def release(self, name):
        self.emit(t.READY, name)
        del self.blocked[name]
        self.readied[name] = self.now

    def step(self):
        while self.handlers and self.handlers[-1][2] == 0:
            name, entered, _ = self.handlers.pop()
            self.note_pass(name, entered, self.emit(t.EXIT, name))
        if len(self.handlers) < 3 and self.random.random() < 0.04:
            name = f"IRQ {len(self.handlers)}"
            self.handlers.append([name, self.emit(t.ENTER, name), self.random.randint(1, 8)])
        for name in [task for task, time in self.wakes.items() if time == self.now]:
            self.release(name)
        if self.handlers:
            self.handlers[-1][2] -= 1
        else:
            self.run_a_task()
        on_core = self.handlers[-1][0] if self.handlers else self.running
        self.ticks.append((on_core, dict(self.blocked)))

    def run_a_task(self):
        while True:
            best = next((name for name in self.tasks if name not in self.blocked), "idle")
            if best != self.running:
                self.emit(t.SWITCH, best)
                self.running = best
            if best in self.readied:
                self.latencies[best].append(self.now - self.readied.pop(best))
            if best == "idle" or next(self.programs[best]):
                return

    def parts(self, owner, start, end):
        """The ticks of a pass, by the owner's state and who had the core."""
        parts = collections.Counter()
        for on_core, blocked in self.ticks[start:end]:
            state = "waiting" if owner in blocked else "ready"
            state = "interrupted" if on_core.startswith("IRQ") else state
            parts["running" if on_core == owner else state, on_core] += 1
        return parts
