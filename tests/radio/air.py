"""Two radios in simulated time, with a link that loses and delays, and a record of all that was sent."""

import random

from onboard.radio.link import Radio
from onboard.radio.message import YELLOW, Message

KEY = bytes(range(16))
TICK = 1 / 30


class End:
    problem = None

    def __init__(self, air):
        self.air, self.sent, self.coming, self.other, self.cut = air, [], [], None, False

    def read(self, now):
        self.coming.sort(key=lambda item: item[0])
        due = [data for when, data in self.coming if when <= self.air.time]
        del self.coming[: len(due)]
        return b"".join(due)

    def write(self, data, now):
        self.sent.append(data)
        if not self.cut and self.air.random.random() >= self.air.loss:
            self.other.coming.append((self.air.time + self.air.random.uniform(*self.air.delay), data))

    def inject(self, *frames):
        self.coming += [(self.air.time, data) for data in frames]

    def close(self):
        pass


class Air:
    """Each robot sends the true time as its `x`, so that a message's true age can be read from it."""

    def __init__(self, seed=0, loss=0.0, delay=(0.0, 0.0), clocks=(1000.0, 77.0)):
        self.random, self.loss, self.delay, self.time = random.Random(seed), loss, delay, 0.0
        self.clocks, self.clock_rates = list(clocks), [1.0, 1.0]
        self.ends = first, second = End(self), End(self)
        first.other, second.other = second, first
        self.radios = [Radio(end, KEY) for end in self.ends]
        self.says = [Message(number, YELLOW, playing=True, located=True) for number in range(2)]

    def restart(self, number, key=KEY):
        """Its clock starts again where it first did, as a Pi's does."""
        self.radios[number] = Radio(self.ends[number], key)
        self.clocks[number] -= self.time

    def tick(self, robots=(0, 1), seconds=TICK):
        self.time += seconds
        heard = [None, None]
        for n in robots:
            now = self.clocks[n] + self.clock_rates[n] * self.time
            heard[n] = self.radios[n].poll(now)
            self.radios[n].send(self.says[n]._replace(x=self.time % 30), now)
        return heard

    def run(self, seconds, robots=(0, 1), each_tick=lambda: None):
        """What robot 0 heard on each tick."""
        return [(each_tick(), self.tick(robots))[1][0] for _ in range(round(seconds / TICK))]

    def age(self, message):
        return (self.time - message.x + 0.001) % 30
