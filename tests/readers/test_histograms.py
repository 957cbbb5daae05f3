import numpy as np
import pytest

from tests.readers.reading import read, refusal

COUNTS = {0: 5, 1: 1200, 2: 30}
FALLING = {k: 1 + 5000 // k**2 for k in range(1, 80)}


@pytest.mark.parametrize(
    "text",
    [
        "degree,count\n0,5\n1,1200\n2,30\n",
        "Frequency\tk\n30\t2\n5\t0\n1200\t1\n0\t9\n",
        ",followers,number of users\n0,0,5\n1,1,1200\n2,2,30\n",
        "# value count\n0.0 5\n1.0 1.2e3\n2.0 10\n2.0 20\n",
        'in_degree,n,share\n0,5,0.1\n1,"1,200",0.8\n2,30,0.1\n',
        "degree;count\n0;5\n1;1 200\n2;30\n",
    ],
)
def test_known_by_their_headers(save, text):
    assert read(save(text)) == COUNTS


@pytest.mark.parametrize("header", ["", "p q\n"])
def test_one_that_could_be_links_needs_the_option(save, header):
    path = save(header + "".join(f"{value} {count}\n" for value, count in FALLING.items()))
    assert "--input histogram" in refusal(path)
    assert read(path, input="histogram") == FALLING
    assert read(path, input="links") == list(FALLING.items())


def test_trees_and_chains_are_links(save):
    rng = np.random.default_rng(0)
    for leaders in (rng.integers(0, np.arange(1, 99)), np.arange(2, 100), rng.permutation(98)):
        links = list(enumerate(leaders.tolist(), 1))
        assert read(save("".join(f"{a} {b}\n" for a, b in links))) == links


@pytest.mark.parametrize(
    "text",
    [
        "3\n1\n3\n",
        "degree\n3\n1\nNA\n3.0\n",
        '"","x"\n"1",3\n"2",1\n"3",3\n',
        "3,\n1,\n3,\n",
        "degree,note\n3,a\n1,b\n3,c\n",
    ],
)
def test_a_column_of_values(save, text):
    assert read(save(text)) == read(save(text), input="values") == {1: 1, 3: 2}


def test_values_in_memory():
    assert read([3, 1, 3]) == read(np.array([3.0, 1, 3])) == {1: 1, 3: 2}


def test_a_count_for_each_user(save):
    path = save("user,followers_count\n17,3\n12,1\n99,3\n")
    assert "--input values" in refusal(path)
    assert read(path, input="values") == {1: 1, 3: 2}


@pytest.mark.parametrize(
    ("row", "words"),
    [("2.5,1", "whole"), ("-2,1", "negative"), ("2,", "needs a value and a count"),
     ("2,1.000", "thousands"), ("Total,9", "not a number"), ("1e30,1", "below")],
)  # fmt: skip
def test_bad_rows(save, row, words):
    message = refusal(save(f"degree,count\n1,5\n{row}\n"))
    assert "line 3" in message
    assert words in message
