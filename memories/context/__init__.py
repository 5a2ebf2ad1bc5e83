from memories.context.assembly import Context, ContextRequest, build_context

__all__ = ["Context", "ContextRequest", "build_context"]
