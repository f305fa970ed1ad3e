"""What the schema of `make check` cannot say. `make faults` runs the commands themselves."""

from pathlib import Path

from tests.support.site import COMPOSE

SERVICES = COMPOSE["services"]


def test_one_step_migrates_and_every_lasting_service_has_a_health_check():
    lasting = {name: service for name, service in SERVICES.items() if "restart" in service}
    assert SERVICES.keys() - lasting.keys() == {"migrate"}
    for service in lasting.values():
        assert service["healthcheck"]["test"]
        if "build" in service:
            assert service["depends_on"]["migrate"]["condition"] == "service_completed_successfully"


def test_ports_are_on_loopback_and_data_is_on_volumes():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert [port for port in ports if not port.startswith("127.0.0.1:")] == []
    for name in ("migrate", "web", "worker", "beat", "postgres"):
        assert SERVICES[name]["volumes"][0].partition(":")[0] in COMPOSE["volumes"]


def test_the_image_does_not_run_as_root():
    lines = (Path(__file__).parents[2] / "Dockerfile").read_text().splitlines()
    assert [line for line in lines if line.startswith("USER")] == ["USER turfbook"]
