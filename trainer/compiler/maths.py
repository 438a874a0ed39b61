"""Float32 trigonometry and random numbers without branches or library calls, so that loops stay vectorised."""

from math import pi, sqrt

from trainer.compiler.jit import f32, i32, inlined, u32

PI = f32(pi)
ZERO, HALF, ONE = f32(0), f32(0.5), f32(1)
TINY = f32(1e-9)
GOLDEN = u32(0x9E3779B9)


@inlined
def clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@inlined
def signed(size: float, like: float) -> float:
    return -size if like < ZERO else size


@inlined
def length(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


@inlined
def wrap(angle: float) -> float:
    """Bring an angle of up to three half-turns within one."""
    return angle - signed(PI + PI, angle) if abs(angle) > PI else angle


@inlined
def _sine(angle: float) -> float:
    """Taylor's series, good to 4e-6 within a quarter turn."""
    square = angle * angle
    tail = f32(1 / 120) + square * (f32(-1 / 5040) + square * f32(1 / 362880))
    return angle * (ONE + square * (f32(-1 / 6) + square * tail))


@inlined
def cos_sin(angle: float) -> tuple[float, float]:
    size = abs(angle)
    return _sine(HALF * PI - size), signed(_sine(min(size, PI - size)), angle)


@inlined
def angle_of(x: float, y: float) -> float:
    """The arctangent of y / x to 2e-5, by Abramowitz and Stegun's 4.4.47."""
    slope = min(abs(x), abs(y)) / (max(abs(x), abs(y)) + TINY)
    square = slope * slope
    tail = f32(0.1801410) + square * (f32(-0.0851330) + square * f32(0.0208351))
    angle = slope * (f32(0.9998660) + square * (f32(-0.3302995) + square * tail))
    angle = HALF * PI - angle if abs(y) > abs(x) else angle
    return signed(PI - angle if x < ZERO else angle, y)


@inlined
def scramble(bits: int) -> int:
    """Hash 32 bits, with MurmurHash3's finalising constants. Scrambling a counter gives a random stream."""
    bits = u32(u32(bits ^ (bits >> u32(16))) * u32(0x85EBCA6B))
    bits = u32(u32(bits ^ (bits >> u32(13))) * u32(0xC2B2AE35))
    return u32(bits ^ (bits >> u32(16)))


@inlined
def spread_of(bits: int) -> float:
    """Turn the lowest 11 bits into a number that is uniform from -1 to 1."""
    return (f32(i32(bits & u32(2047))) - f32(1023.5)) * f32(1 / 1024)


@inlined
def uniform(key: int, count: int, low: float, high: float) -> float:
    """The same key and count always give the same number."""
    return low + (high - low) * f32(scramble(u32(key + GOLDEN * u32(count))) >> u32(8)) * f32(2.0**-24)


@inlined
def exp(x: float) -> float:
    """For x up to 0, to 0.3% for any probability that matters. Unlike the library's, this compiles to SIMD."""
    y = min(max(x, f32(-20)), f32(0)) * f32(1 / 64)
    y = f32(1) + y * (f32(1) + y * (f32(1 / 2) + y * f32(1 / 6)))
    for _ in range(6):
        y *= y
    return y
