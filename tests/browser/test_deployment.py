import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tools.browsing import main_text, press, settle, upload, visit
from tools.serving import ROOT, free_port, serve, wait_until_up

UV = [sys.executable, "-m", "uv", "--quiet"]


@pytest.fixture
def nginx(require, tmp_path):
    require(program := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"), "nginx")

    @contextmanager
    def running(site, url):
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        folders = "".join(f"{kind}_temp_path {tmp_path / kind};" for kind in kinds)
        settings = f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {folders} {site} }}"
        (tmp_path / "nginx.conf").write_text(settings)
        proxy = subprocess.Popen([program, "-e", "stderr", "-c", tmp_path / "nginx.conf"])
        try:
            wait_until_up(url, proxy)
            yield proxy
        finally:
            proxy.terminate()
            proxy.wait()

    return running


def test_a_course_page_frames_the_app_behind_a_plain_proxy_and_a_sub_path(page, nginx, bugs_file):
    """The proxy sends its own Host header. To a browser, localhost and 127.0.0.1 are two sites."""
    port = free_port()
    app, course = f"http://127.0.0.1:{port}/knn", f"http://localhost:{port}/course"
    settings = {"KNN_LAB_ORIGINS": app, "KNN_LAB_FRAMED_BY": course}
    with serve("--server.baseUrlPath=knn", **settings) as server:
        site = f"""access_log off; server {{ listen 127.0.0.1:{port};
            location /course {{
                default_type text/html; return 200 '<iframe name=app src={app}/data width=1250 height=700></iframe>';
            }}
            location /knn {{
                proxy_pass {server.url}; proxy_http_version 1.1;
                proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;
            }} }}"""
        with nginx(site, app):
            page.goto(course)
            settle(frame := page.frame("app"))
            with page.expect_response(lambda response: "upload_file" in response.url) as uploaded:
                frame.locator("input[type=file]").set_input_files(bugs_file)
            assert uploaded.value.status == 204
            frame.get_by_text("240 rows").first.wait_for()
            press(frame, "Boundary")
            frame.goto(frame.url)  # the upload is found again by its owner's cookie
            settle(frame)
            assert frame.locator("[data-painted]").count() and "upload" in frame.url
        assert f"{server.url}/knn" in server.log.read_text("utf-8")


def test_nginx_keeps_each_visitor_on_one_of_two_servers(new_page, nginx, url, bugs_file, tmp_path):
    port, log = free_port(), tmp_path / "routes.log"
    with serve() as second:
        replicas = f"server {url.removeprefix('http://')}; server 127.0.0.1:{second.port};"
        site = (ROOT / "deploy/nginx.conf").read_text().replace("server app:8501;", replicas)
        site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
        logged = f"log_format routes '$route $upstream_addr'; access_log {log} routes;"
        with nginx(logged + site, f"http://127.0.0.1:{port}") as proxy:
            for _ in range(2):
                page = new_page()
                visit(page, f"http://127.0.0.1:{port}/data")
                upload(page, bugs_file)
                assert "240 rows" in main_text(page)
                press(page, "Boundary")
                assert page.locator("[data-painted]").count()
                # Only cookies with a date outlive the browser's closing.
                lasting = [cookie for cookie in page.context.cookies() if cookie["expires"] > 0]
                reopened = new_page(storage_state={"cookies": lasting})
                visit(reopened, page.url)
                assert "bugs.csv" in main_text(reopened) and reopened.locator("[data-painted]").count()
                assert {cookie["name"] for cookie in lasting} >= {"knn_lab_route", "knn_lab_owner"}
            visit(stranger := new_page(), page.url)
            assert "someone else's upload" in main_text(stranger)
            for _ in range(30):  # new visitors, all from one address
                wait_until_up(f"http://127.0.0.1:{port}", proxy)
    routes = {tuple(line.split()) for line in log.read_text().splitlines()}
    assert len({server for _, server in routes}) == 2
    assert len({visitor for visitor, _ in routes}) == len(routes)


def test_a_first_start_says_that_it_is_compiling(page, tmp_path):
    with serve(NUMBA_CACHE_DIR=str(tmp_path)) as server:
        page.goto(server.url)
        expect(page.get_by_text("First start: compiling")).to_be_visible(timeout=60_000)
        page.close()


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_works_outside_the_checkout(page, way, tmp_path):
    if way == "wheel":
        subprocess.run([*UV, "build", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
        source = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is no git checkout")
    venv = tmp_path / "venv"
    subprocess.run([*UV, "venv", "--python", sys.executable, venv], check=True)
    subprocess.run([*UV, "pip", "install", "--python", venv, "-c", ROOT / "constraints.txt", source], check=True)
    command = shutil.which("knn-lab", path=venv / ("Scripts" if sys.platform == "win32" else "bin"))
    with serve(command=[command], cwd=tmp_path, PYTHONPATH="") as server:
        page.goto(f"{server.url}/boundary?data=penguins")
        page.locator("[data-painted]").wait_for(timeout=120_000)
        assert "104 test rows" in page.locator(".trust").inner_text()
    assert next(venv.rglob("knn_core/py.typed"))
