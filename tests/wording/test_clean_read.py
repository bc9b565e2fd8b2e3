import pytest

from wordings import said

CLEANED = {
    "um so we uh left": "so we left",
    "Um, we left.": "We left.",
    "We left, um. Then it rained.": "We left. Then it rained.",
    "It is the, uh, plan.": "It is the plan.",
    "Well, um, we left.": "Well, we left.",
    "Was it, uh?": "Was it?",
    "We left. Um. Then it rained.": "We left. Then it rained.",
    "She said, “Um, no, uh.”": "She said, “No.”",
    "We left um\n\nUh, um, iPhones broke": "We left\n\niPhones broke",
    "One.\n\nUm.\n\nTwo.": "One.\n\nTwo.",
    "um": "",
    "i i i think the the plan": "i think the plan",
    "The, uh, the plan": "The plan",
    "Well, I, I think so.": "Well, I think so.",
    "i think i think it works": "i think it works",
    "I was -- I went home.": "I went home.",
    "Wh- what did th the man s- say?": "What did the man say?",
    "It, it's fine.": "It's fine.",
    "It was, you know, late.": "It was late.",
    "we need need it": "we need it",
    "so you you were wrong and it it broke": "so you were wrong and it broke",
    "I told you, um, you were wrong": "I told you, you were wrong",
    "um we were able to to leave": "we were able to leave",
    "if you if you can": "if you can",
}
UNCHANGED = [
    "uh huh and uh-huh and mm-hmm",
    "He went to the ER last night.",
    "He said “um” twice.",
    "she had had enough of that that day",
    "very very good, no no",
    "in twenty twenty room 4 4",
    "pre- and post-war",
    "we liked the plan- which failed",
    "As you know, it is late.",
    "I saw it. It was late.",
    "We went to Bora Bora.",
    "the\n\nthe",
    "again and again and again",
    "plan B was c a a t",
    "[um] music",
    "I told you you were wrong.",
    "If I tell you you will be fired.",
    "When I saw it it was empty.",
    "If you like it, it is yours.",
    "What it was was luck, and I did this this morning.",
    "They gave her her money and showed them them all.",
    "What is going on on the farm? Log in in the morning.",
    "the school I went to to learn",
    "if you can you can leave, and when it works it works",
]
OTHERS = [
    ("de", "Äh, ich ich komme um acht, die die wollen", "Ich komme um acht, die die wollen"),
    ("es", "eh yo yo creo que sí", "yo creo que sí"),
    ("es", "dijo -otra vez- que no", "dijo -otra vez- que no"),
    ("fr", "euh je je crois que nous nous levons", "je crois que nous nous levons"),
    ("pl", "yyy ja ja nie wiem", "ja nie wiem"),
    ("zh", "呃，我我觉得谢谢，呃。", "我觉得谢谢。"),
]


@pytest.mark.parametrize(("spoken", "clean"), [*CLEANED.items(), *((t, t) for t in UNCHANGED)])
def test_english(spoken, clean):
    assert said(spoken, clean_read=True) == clean


@pytest.mark.parametrize(("language", "spoken", "clean"), OTHERS)
def test_other_languages(language, spoken, clean):
    assert said(spoken, language, clean_read=True) == clean


def test_a_number_is_read_once_its_fillers_are_gone():
    assert said("twenty um five", clean_read=True, figures=True) == "25"
