"""States that `verify` compares between CPython and the page."""

SPREADSHEET = (
    "\ufeffPendulum;;\r\n;;\r\nLänge (m);Periode (s);Notiz\r\n0,2;0,91;\r\n0,4;1,26;\r\n"
    '0,4;1,28;"again; slower"\r\n0,6;NA;\r\n0,8;1,80;\r\n1,0;2,01;\r\n1,2;2,19;\r\n'
)
HUGE_UNITS = "\n".join(f"{i}e150 {i * i * i % 17}e-120" for i in range(1, 25))

CHECKED: list[dict[str, object]] = [
    {"select": "validation", "reveal": True},
    {"select": "cv", "split": "ordered", "reveal": True},
    {"select": "cv", "split": "none", "ridge": 1e-4, "decay": 0.75, "max_degree": 40},
    {"degree": 60, "split_seed": 4294967295},
    {"degree": 100},
    {"table": SPREADSHEET, "degree": 2, "split": "none"},
    {"table": HUGE_UNITS, "degree": 3, "reveal": True},
    {"table": "x\ty\n1\t1,200\n2\t950\n"},
    {"table": "n;x;y\na;1,5;3,25\nb;2,5;\nc;4;8,5\nd;7;13,75\ne;9;18\nΣ;24;43,5", "degree": 1},
    {"table": "0,50\n1,2\n2,4\n3,6\n4,8"},
    {"table": "Dear reader,\nthis is a letter."},
]
