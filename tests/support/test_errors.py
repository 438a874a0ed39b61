from pathlib import Path

from onboard.support.errors import InputError


def test_a_source_in_words_is_the_subject_and_a_file_gets_a_colon():
    assert str(InputError("The photos", "are blurred", "Focus.")) == "The photos are blurred. Focus."
    assert str(InputError(Path("The end.png"), "is blurred", "Focus.")) == "The end.png: is blurred. Focus."
