"""Jinja, set up for our templates."""

from functools import cache

from jinja2 import BytecodeCache, Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from builder.cache import fingerprint, recall, store
from builder.templates import FOLDER
from builder.versions import code_version
from lab_core.kit.words import say


class _CompiledTemplates(BytecodeCache):
    """Jinja's compiled templates, in our cache, which notices damage."""

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return fingerprint(filename or name, code_version(__name__, "jinja2"))

    def load_bytecode(self, bucket: Bucket) -> None:
        if compiled := recall("templates", bucket.key):
            bucket.bytecode_from_string(compiled)

    def dump_bytecode(self, bucket: Bucket) -> None:
        store("templates", bucket.key, bucket.bytecode_to_string())


@cache
def environment() -> Environment:
    engine = Environment(
        loader=FileSystemLoader(FOLDER),
        bytecode_cache=_CompiledTemplates(),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    engine.globals["say"] = say
    return engine
