"""Requests go to an application in this process; the foreign names below are only ever header values."""

import io

import pytest
from fastapi.testclient import TestClient
from PIL import Image

from whichone import Frame, InputError
from whichone.apps.web import Access, create_app

TOKEN = "a-token-for-the-tests"


@pytest.fixture(scope="module")
def guarded(grounder):
    with TestClient(create_app(lambda: grounder, access=Access(token=TOKEN)), base_url="http://robot.test") as client:
        yield client


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.1:9", "[::1]:8000", "[::1]"])
def test_the_names_of_loopback_are_accepted(client, host):
    assert client.get("/api/words", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/healthz", "/api/words"])
@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "127.0.0.1.other.test:80", "a@localhost", ""])
def test_another_sites_name_for_this_address_is_refused(client, host, path):
    assert client.get(path, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.test"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_no_other_site_can_drive_the_api(client, headers):
    for method, path in (("POST", "/api/sample"), ("GET", "/api/words"), ("OPTIONS", "/api/find")):
        response = client.request(method, path, headers=headers)
        assert response.status_code == 403
        assert "access-control-allow-origin" not in response.headers


def test_a_link_from_another_site_opens_the_page_but_cannot_frame_it(client):
    response = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert response.status_code == 200
    policy = response.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "robot.test", ""])
def test_any_address_but_loopback_needs_a_token(host):
    with pytest.raises(InputError, match="WHICHONE_TOKEN"):
        Access(host=host)
    assert TOKEN not in repr(Access(host=host, token=TOKEN))


@pytest.mark.parametrize("token", ["", "short", "sixteen or more, but spaced", "ü" * 20])
def test_a_weak_or_unsendable_token_is_refused(token):
    with pytest.raises(InputError, match="16 or more"):
        Access(token=token)


def test_every_route_of_the_api_needs_the_token(guarded):
    paths = guarded.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths.keys() - {"/healthz"} for method in paths[path]]
    assert len(routes) > 10
    for method, path in routes:
        assert paths[path][method]["security"]
        assert guarded.request(method, path).status_code == 401


@pytest.mark.parametrize(
    ("header", "status"),
    [(f"Bearer {TOKEN}", 200), (f"Bearer {TOKEN[:-1]}", 401), (TOKEN, 401), ("Bearer ", 401), (b"Bearer \xfc", 401)],
)
def test_only_the_token_opens_it(guarded, header, status):
    assert guarded.get("/api/words", headers={"Authorization": header}).status_code == status
    assert guarded.get("/healthz").status_code == 200


@pytest.mark.parametrize("field", ["color", "depth", "camera", "camera_to_base"])
def test_a_field_that_holds_a_path_is_not_read_as_one(client, files, tmp_path, field):
    Frame.sample().save(tmp_path)
    path = next(tmp_path.glob(f"{field.removesuffix('_to_base')}.*"))
    others = {name: data for name, data in files.items() if name != field}
    assert client.post("/api/scenes", files=others, data={field: str(path)}).status_code == 422


def test_only_the_pages_own_files_are_served(client):
    assert client.get("/static/js/main.js").headers["content-type"].startswith("text/javascript")
    assert client.get("/static/%2e%2e/app.py").status_code == 404


def test_too_many_pixels_are_refused_though_the_file_is_small(client):
    image = io.BytesIO()
    Image.new("1", (9000, 9000)).save(image, "PNG")
    response = client.post("/api/find", files={"color": image.getvalue()}, data={"text": "the mug"})
    assert response.status_code == 413
    assert "megapixels" in response.json()["detail"]
