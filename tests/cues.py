"""Subtitles from cues with times of their own."""


def srt(*cues):
    return "".join(
        f"{i}\n00:00:{begins:02},000 --> 00:00:{ends:02},000\n{text}\n\n"
        for i, (begins, ends, text) in enumerate(cues, 1)
    )
