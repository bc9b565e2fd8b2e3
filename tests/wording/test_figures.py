from importlib.metadata import version

import pytest

from wordings import said

ENGLISH = {
    "we had twenty five cows": "we had 25 cows",
    "Twenty-five, I said.": "25, I said.",
    "one hundred and five of them": "105 of them",
    "a hundred and fifty people": "150 people",
    "twelve thousand three hundred": "12,300",
    "between twenty and thirty": "between 20 and 30",
    "between one hundred and two hundred": "between 100 and 200",
    "two point five million users": "2.5 million users",
    "three point one four": "3.14",
    "zero point oh five percent": "0.05%",
    "five to ten per cent": "5 to 10%",
    "it cost five dollars": "it cost $5",
    "a hundred dollars": "$100",
    "twelve dollars and five cents": "$12.05",
    "three dollars forty nine a share": "$3.49 a share",
    "one point five oh dollars": "$1.50",
    "two trillion euros": "€2 trillion",
    "it cost forty pounds": "it cost £40",
    "he weighs ninety pounds": "he weighs 90 pounds",
    "in nineteen eighty four": "in 1984",
    "since nineteen oh five": "since 1905",
    "twenty twenty-one was hard": "2021 was hard",
    "two thousand and nineteen": "2019",
    "two thousand people": "2,000 people",
    "the nineteen nineties": "the 1990s",
    "on march third twenty twenty": "on march 3rd 2020",
    "june the twenty first": "june the 21st",
    "the fifth of May.": "the 5th of May.",
    "the twenty first century": "the 21st century",
    "the first twenty people": "the first 20 people",
    "at five thirty": "at 5:30",
    "by nine fifteen p m.": "by 9:15 p.m.",
    "seven pm": "7 pm",
    "twenty seconds": "20 seconds",
    "twenty, five": "20, five",
    "twenty\n\nfive": "20\n\nfive",
}
UNCHANGED = [
    "no one saw the one thing",
    "one two three four",
    "wait a second",
    "a thirty second clip",
    "two three hundred",
    "two or three hundred",
    "twenty four seven",
    "twenty thirty people",
    "fifteen twenty minutes",
    "hundreds and thousands",
    "half a million dollars",
    "two and a half million dollars",
    "sixteen and a half million",
    "a few hundred",
    "a thousand times",
    "we may first ask",
    "at one point two people left",
    "point five percent",
    "twenty five-year-olds",
    "two thirds and one tenth",
    "which one am i",
    "it rose 3.9 percent",
]
OTHERS = [
    ("de", "ein hund und fünfundzwanzig kühe", "ein hund und 25 kühe"),
    ("de", "am dritten mai neunzehnhundertachtzig", "am 3. mai 1980"),
    ("de", "zwei komma fünf millionen euro", "2,5 millionen euro"),
    ("de", "eine million und zwanzigtausend", "eine million und 20.000"),
    ("es", "un veinte por ciento", "un 20 por ciento"),
    ("es", "el cinco de mayo de dos mil veinte", "el 5 de mayo de 2020"),
    ("es", "entre treinta y cuarenta o treinta y cinco", "entre 30 y 40 o 35"),
    ("es", "un perro y un millón", "un perro y un millón"),
    ("fr", "quatre-vingt-quinze et vingt et un", "95 et 21"),
    ("fr", "vingt pour cent deux fois", "20 pour cent deux fois"),
    ("fr", "le premier mai un chien neuf", "le 1er mai un chien neuf"),
    ("fr", "deux cents euros", "200 euros"),
    ("pl", "sto dwadzieścia pięć złotych", "125 złotych"),
    ("pl", "dwudziestego trzeciego maja", "23 maja"),
    ("pl", "w tysiąc dziewięćset osiemdziesiątym roku", "w 1980 roku"),
    ("pl", "jeden pies i sto lat", "jeden pies i sto lat"),
    ("zh", "二零二四年五月二十三日", "2024年5月23日"),
    ("zh", "增长了百分之二十五", "增长了25%"),
    ("zh", "有三百二十个人", "有320个人"),
    ("zh", "一起十分千万两三百三百五十几个", "一起十分千万两三百三百五十几个"),
]


@pytest.mark.parametrize(("spoken", "written"), [*ENGLISH.items(), *((t, t) for t in UNCHANGED)])
def test_english(spoken, written):
    assert said(spoken, figures=True) == written


@pytest.mark.parametrize(("language", "spoken", "written"), OTHERS)
def test_other_languages(language, spoken, written):
    # Intel Macs have text2num 2, and then no figures in these languages.
    without = version("text2num").startswith("2.") and language in ("de", "es", "fr")
    assert said(spoken, language, figures=True) == (spoken if without else written)


def test_a_language_without_rules_is_left_alone():
    assert said("tjugo fem um um", "sv", figures=True, clean_read=True) == "tjugo fem um um"
