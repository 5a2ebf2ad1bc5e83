import json

from tests.service import free_port


def checks(result):
    return {check["name"]: check for check in json.loads(result.stdout)["checks"]}


def test_before_the_first_start_everything_is_off_with_a_remedy(installation, tmp_path):
    result = installation.run(
        "doctor",
        "--json",
        MEMORYSITE_EMBEDDER="",
        MEMORYSITE_PARSER="acme/absent",
        HF_HUB_CACHE=str(tmp_path / "models"),
    )
    assert result.returncode == 0
    assert {"home", "secret key", "database", "embedder", "web", "beat"} <= set(checks(result))
    assert "MEMORYSITE_PARSER" in checks(result)["parser"]["remedy"]
    assert all(check["state"] == "off" and check["remedy"] for check in checks(result).values())
    assert not installation.home.path.exists()


def test_the_table_gives_the_remedy(installation):
    assert "Run `memorysite up`." in installation.run("doctor").stdout


def test_services_that_are_named_but_absent_are_faults(installation):
    result = installation.run(
        "doctor",
        "--json",
        DATABASE_URL=f"postgresql://ada:hunter2@127.0.0.1:{free_port()}/memories",
        REDIS_URL=f"redis://:hunter2@127.0.0.1:{free_port()}",
        MEMORYSITE_SECRET_KEY="hunter2",
    )
    assert result.returncode == 1
    faults = {name for name, check in checks(result).items() if check["state"] == "fault"}
    assert faults == {"secret key", "database", "broker"}
    assert "hunter2" not in result.stdout + result.stderr


def test_the_language_model_is_named_and_its_key_is_not(installation):
    result = installation.run(
        "doctor", "--json", MEMORYSITE_LLM_MODEL="openai/small", MEMORYSITE_LLM_API_KEY="hunter2"
    )
    assert checks(result)["language model"]["detail"].startswith("openai/small")
    assert "hunter2" not in result.stdout + result.stderr
