"""Numbers as a reader sees them."""

from cmath import isfinite

from lab_core.kit.words import say

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def rounded(value: complex | None, digits: int = 4) -> str:
    """At most `digits` significant digits: 0.2068, −1.684, 10,000, 1.64×10¹⁷, 1 − 2i."""
    if value is None:
        return say("number.undefined")
    if not isfinite(value):
        return say("number.off_scale")
    if value.imag:
        sign = "+" if value.imag > 0 else "−"
        return f"{rounded(value.real, digits)} {sign} {rounded(abs(value.imag), digits)}i"
    text = f"{value.real + 0.0:.{digits}g}"
    if "e" in text:
        mantissa, exponent = text.split("e")
        if 0 < int(exponent) < 6:
            text = f"{float(text):,.0f}"
        else:
            power = "10" + str(int(exponent)).translate(SUPERSCRIPTS)
            text = mantissa[:-1] + power if mantissa in ("1", "-1") else f"{mantissa}×{power}"
    return text.replace("-", "−")


def approx(value: complex | None, digits: int = 4) -> str:
    """A computed value, marked as rounded."""
    text = rounded(value, digits)
    return f"≈ {text}" if value is not None and isfinite(value) else text


def exact(value: float) -> str:
    """A given value, with every digit it has."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("-", "−")
