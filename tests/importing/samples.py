from stdnum import ean


def isbn(number):
    """A well-formed ISBN in the 979-0 range, which is for music and holds no book."""
    digits = f"9790{number:07d}1"
    return digits + ean.calc_check_digit(digits)
