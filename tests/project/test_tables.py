"""Examples, inline and in .csv files."""

import pytest

from tests.project.support import FILE, found, make, scenario, texts
from vibetest.project.tables import table_cells, table_text

STEPS = "Type <price> into Price\nProfit should be <profit>"
WANTED = [
    ["Type 40000 into Price", "Profit should be $45,388"],
    ["Type 007 into Price", "Profit should be a|b"],
]


def with_csv(root, data):
    return make(root, scenario(STEPS, "deals.csv"), files={"deals.csv": data})


def rows(project):
    return [texts(plan) for plan in project.plans([FILE], draft=True)]


@pytest.mark.parametrize(
    "table",
    [
        "| price | profit |\n| 40000 | $45,388 |\n| 007 | a\\|b |",
        "Price | PROFIT\n:-- | --:\n# why\n\n40000|$45,388\n007 | a\\|b",
    ],
)
def test_an_inline_table_gives_a_plan_for_each_row(tmp_path, table):
    assert rows(make(tmp_path, scenario(STEPS, table))) == WANTED


@pytest.mark.parametrize(
    "data",
    [
        'price,profit\n40000,"$45,388"\n007,a|b\n',
        '\ufeffPrice ; Profit;\r\n40000;$45,388;\r\n;;\r\n"007";a|b;',
        "sep=\t\nDeals, 2026\n\nprofit\tnote\tprice\n$45,388\tx, y\t40000\na|b\t\t007\n",
        'price, profit\r40000, "$45,388"\rprice,profit\r007, a|b\r',
    ],
)
def test_a_csv_file_reads_alike_however_it_was_saved(tmp_path, data):
    assert rows(with_csv(tmp_path, data)) == WANTED


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        (
            "price,profit\n40000,$45,388\n",
            "deals.csv:2:1 the header has 2 cells, but this row has 3",
        ),
        ("price,profit,note\n1,2,a\n3,4\n", "deals.csv:3:1 the header has 3 cells"),
        ("price,profit\n1,\n", "deals.csv:2:2 the expected result is blank"),
        ("price,profit,Profit\n1,2,3\n", "two columns named"),
        ('price,profit\n1,"2\n3,4\n', "deals.csv:2 this is not valid CSV"),
        ("price,profit\n", "no rows"),
        (
            "price,profit,note\n1,2,#REF!\n3,#DIV/0!,\n",
            "deals.csv:3:2 this cell holds a spreadsheet's error",
        ),
        ("", "is empty"),
        ("price,gain\n1,2\n", "nothing supplies <profit>"),
        ("price,profit\n1,£2\n".encode("cp1252"), "deals.csv:2 the file is not UTF-8"),
        ("price,profit\n" + "1,2\n" * 10_001, "more than 10,000 rows"),
        ("price,profit" + ",x" * 300, "more than 200 columns"),
    ],
    ids=range(12),
)
def test_a_doubtful_csv_file_is_refused(tmp_path, data, fault):
    (error,) = found(with_csv(tmp_path, data))
    assert fault in error


def test_an_empty_cell_is_a_blank_only_where_it_is_expected(tmp_path):
    steps = 'Type "<price>" into Price\nProfit should be "<profit>"'
    table = "| price | profit |\n|       | 1      |\n| 2     |        |"
    assert [one.split()[0] for one in found(make(tmp_path, scenario(steps, table)))] == [
        f"{FILE}:9:13"
    ]


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        ("|deal|price|profit|\n|good|1|2|\n|bad|1|3|", ["good", "bad"]),
        ("|price|profit|\n|1|2|\n|5|3|", ["price 1", "price 5"]),
        ("|price|profit|\n|1|2|\n|1|3|", ["row 1", "row 2"]),
        ("|profit|price|\n|1|2|\n|5|3|", ["row 1", "row 2"]),
    ],
)
def test_rows_are_named_uniquely_and_never_by_an_answer(tmp_path, table, labels):
    assert [
        plan.row for plan in make(tmp_path, scenario(STEPS, table)).plans([FILE], True)
    ] == labels


def test_empty_columns_to_the_left_change_nothing(tmp_path):
    (plan,) = with_csv(tmp_path, ",,price,profit\n,,1,2\n").plans([FILE], draft=True)
    assert plan.row == "price 1"


def test_a_requirement_s_own_table_can_be_the_examples(tmp_path):
    rules = "# R1\nSee:\n\n| Price | Profit |\n|---|---|\n| 40000 | $45,388 |\n| 007 | a\\|b |\n"
    assert rows(make(tmp_path, scenario(STEPS, "rules.md#R1"), files={"rules.md": rules})) == WANTED


def test_a_cell_is_never_read_as_grammar(tmp_path):
    table = '| price | profit |\n| <profit>" into B and tap C | 1 |'
    (plan,) = make(tmp_path, scenario(STEPS, table)).plans([FILE], draft=True)
    assert plan.steps[0].bound().text == '<profit>" into B and tap C'


def test_a_grid_survives_being_written():
    cells = [["a", "b|c"], ["", "x\\"], ["-", "#"]]
    assert table_cells(table_text(cells)) == cells


@pytest.mark.parametrize(
    ("first", "is_units"),
    [
        ("$,USD", True),
        ("(dollars),[%]", True),
        ("kg,-", True),
        ("$,Not a number", False),
        ("abc,Error", False),
        ("-,-", False),
        ("5,%", False),
    ],
)
def test_a_row_of_units_is_not_run_as_an_example(tmp_path, first, is_units):
    errors = found(with_csv(tmp_path, f"price,profit\n{first}\n40000,45388\n"))
    assert errors == ["deals.csv:2:1 this row holds units, not an example"] * is_units


def test_a_row_that_starts_with_a_hash_is_not_lost_as_a_comment(tmp_path):
    table = "price | profit\n1 | 2\n{}3 | 4"
    (error,) = found(make(tmp_path, scenario(STEPS, table.format("#"))))
    assert "read as a comment" in error
    assert len(rows(make(tmp_path, scenario(STEPS, table.format("# "))))) == 1


@pytest.mark.parametrize(("second", "count"), [("|-|-|", 1), ("| - | - |", 2)])
def test_the_shortest_markdown_rule_is_no_example(tmp_path, second, count):
    table = f"| price | profit |\n{second}\n| 1 | 2 |"
    assert len(rows(make(tmp_path, scenario(STEPS, table)))) == count


@pytest.mark.parametrize(
    ("last", "is_total"),
    [
        ("Total,300,$30.01,20%", True),
        ("GRAND TOTAL:,300,$30.00,", True),
        ("North total,300,$30.00,20%", True),
        ("Total,,$31.00,", True),
        ("Average,150,$15.00,15%", True),
        (",300,$30.00,", True),
        (",Total,$99.00,5%", True),
        ("Total,400,$50.00,5%", False),
        ("Sum,150,$15.00,15%", False),
        ("Total of nothing,,$0.00,0%", False),
        ("Both,300,$30.00,30%", False),
        (",300,$31.00,30%", False),
    ],
)
def test_a_row_of_totals_is_neither_run_nor_dropped(tmp_path, last, is_total):
    head, body = "deal,price,profit,roi\n", "A,100,$10.00,10%\nB,200,$20.00,20%\n"
    errors = found(project := with_csv(tmp_path, f"{head}{body}{last}\n"))
    assert errors == ["deals.csv:4:1 this row holds totals, not an example"] * is_total
    assert is_total or len(rows(project)) == 3
    assert len(rows(with_csv(tmp_path, f"{head}{last}\n{body}"))) == 3


def test_a_total_that_the_app_shows_is_an_example(tmp_path):
    bill = {"bill.csv": "line,amount\nGoods,10\nTax,2\nTotal,12\n"}
    project = make(tmp_path, scenario("<line> should be <amount>", "bill.csv"), files=bill)
    assert rows(project)[2] == ["Total should be 12"]
