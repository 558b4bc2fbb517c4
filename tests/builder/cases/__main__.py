"""Rewrite what every case expects to what labpress now gives."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.builder.cases import TOPICS, cases_in, outputs

for topic in TOPICS:
    cases = []
    for case in cases_in(topic):
        with TemporaryDirectory() as folder:
            cases.append(case._replace(expected=outputs(case.write_to(Path(folder)))))
    topic.write_text("\n".join(map(str, cases)), encoding="utf-8", newline="\n")
