"""The requests that the tests of documents make."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import ok


def upload(caller, data, file_name="notes.txt", *, key=None, **fields):
    file = SimpleUploadedFile(file_name, data.encode() if isinstance(data, str) else data)
    headers = {"Idempotency-Key": key} if key else None
    return caller.client.post("/v1/documents", {"file": file, **fields}, headers=headers)


def stored(cast, data, file_name="notes.txt", **fields):
    """The owner's document once its jobs have run, with the id of its own."""
    accepted = ok(upload(cast.owner, data, file_name, **fields))
    cast.run_jobs()
    return accepted | shown(cast.owner, accepted)


def shown(caller, document):
    return ok(caller.get(f"/documents/{document['id']}"))


def chunks_in(caller, document, **query):
    pages = caller.pages(f"/documents/{document['id']}/chunks", **query)
    return [chunk for page in pages for chunk in page]


def job_of(caller, document):
    return ok(caller.get(f"/jobs/{document['job_id']}"))
