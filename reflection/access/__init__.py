"""What an actor may see of reflection. Querysets are read inside a `tenant_transaction`."""
