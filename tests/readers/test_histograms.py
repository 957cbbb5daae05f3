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


@pytest.mark.parametrize(
    "header", ["leader,count", "leader,len", "target,degree", "user,followers,following"]
)
def test_counts_of_users_are_neither_links_nor_a_histogram(save, header):
    rows = [[100 + i, 1 + i % 2, 7][: header.count(",") + 1] for i in range(30)]
    path = save("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    assert "a count for each user" in refusal(path)
    if header.count(",") == 1:
        assert read(path, input="values") == {1: 15, 2: 15}


@pytest.mark.parametrize("header", ["user,following", "follower,following", "followers,leader"])
def test_links_whose_first_users_all_differ_are_links(save, header):
    links = np.random.default_rng(0).permutation(4000).reshape(-1, 2).tolist()
    path = save(header + "".join(f"\n{a},{b}" for a, b in links))
    assert read(path) == list(map(tuple, links))


@pytest.mark.parametrize("header", ["x,y,n", "retweeter,author,count", "author,retweeted,count"])
def test_counted_links_are_no_histogram(save, header):
    assert read(save(f"{header}\n5,6,1\n5,7,2\n8,7,1\n")) == [(5, 6), (5, 7), (8, 7)]


@pytest.mark.parametrize(
    ("header", "form", "step"),
    [("", "{0} {1}", -1), ("", "  {1} {0}", 1), (",count\n", "{0},{1}", 1),
     ("degree,0\n", "{0},{1}", 1), ("followers,how many\n", "{0},{1}", 1)],
)  # fmt: skip
def test_as_uniq_and_pandas_write_them(save, header, form, step):
    path = save(header + "\n".join(form.format(*row) for row in [*FALLING.items()][::step]))
    assert "--input histogram" in refusal(path)
    assert read(path, input="histogram") == FALLING
