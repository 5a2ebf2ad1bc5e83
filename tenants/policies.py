"""Migration operations for row-level security."""

from django.db.migrations import RunSQL

# The subquery makes PostgreSQL read the setting once for a statement, not once for a row.
_OWN_ROWS = "tenant_id = (SELECT current_tenant_id())"


class IsolateTenants(RunSQL):
    """Force a table to show and accept only the rows of the tenant that was entered."""

    def __init__(self, table: str, own_rows: str = _OWN_ROWS) -> None:
        super().__init__(
            f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;"
            f"CREATE POLICY own_rows ON {table} USING ({own_rows});",
            f"DROP POLICY own_rows ON {table};"
            f"ALTER TABLE {table} NO FORCE ROW LEVEL SECURITY, DISABLE ROW LEVEL SECURITY;",
        )


class AllowCrossing(RunSQL):
    """Open a table to reading inside `rls.across_tenants(crossing)`."""

    def __init__(self, table: str, crossing: str) -> None:
        super().__init__(
            f"CREATE POLICY crossing ON {table} FOR SELECT "
            f"USING ((SELECT current_setting('memorysite.crossing', true)) = '{crossing}')",
            f"DROP POLICY crossing ON {table}",
        )
