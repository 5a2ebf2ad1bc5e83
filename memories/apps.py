import psycopg
from django.apps import AppConfig
from pgvector import HalfVector
from pgvector.psycopg.halfvec import HalfVectorBinaryDumper, HalfVectorDumper


class MemoriesConfig(AppConfig):
    name = "memories"

    def ready(self) -> None:
        # Statements cast their vectors, so no connection has to look the type's id up.
        psycopg.adapters.register_dumper(HalfVector, HalfVectorDumper)
        psycopg.adapters.register_dumper(HalfVector, HalfVectorBinaryDumper)
