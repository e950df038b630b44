import shutil
import subprocess
import sys

import pytest

from tools.browsing import main_text, press, upload, visit
from tools.serving import ROOT, free_port, serve, wait_until_up

UV = [sys.executable, "-m", "uv", "--quiet"]


def test_nginx_keeps_each_visitor_on_one_of_two_servers(new_page, require, url, bugs_file, tmp_path):
    require(nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"), "nginx")
    port, log = free_port(), tmp_path / "routes.log"
    with serve() as second:
        replicas = f"server {url.removeprefix('http://')}; server 127.0.0.1:{second.port};"
        site = (ROOT / "deploy/nginx.conf").read_text().replace("server app:8501;", replicas)
        folders = "".join(
            f"{kind}_temp_path {tmp_path / kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {folders}"
            f"log_format routes '$route $upstream_addr'; access_log {log} routes;"
            f"{site.replace('listen 8080', f'listen 127.0.0.1:{port}')} }}"
        )
        proxy = subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"])
        try:
            wait_until_up(f"http://127.0.0.1:{port}", proxy)
            for _ in range(2):
                page = new_page()
                visit(page, f"http://127.0.0.1:{port}/data")
                upload(page, bugs_file)
                assert "240 rows" in main_text(page)
                press(page, "Boundary")
                assert page.locator("[data-painted]").count()
            for _ in range(30):  # new visitors, all from one address
                wait_until_up(f"http://127.0.0.1:{port}", proxy)
        finally:
            proxy.terminate()
            proxy.wait()
    routes = {tuple(line.split()) for line in log.read_text().splitlines()}
    assert len({server for _, server in routes}) == 2
    assert len({visitor for visitor, _ in routes}) == len(routes)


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
        page.get_by_text("First start: compiling").wait_for(timeout=60_000)
        page.locator("[data-painted]").wait_for(timeout=120_000)
        assert "of 104 test rows" in page.locator(".trust").inner_text()
    assert next(venv.rglob("knn_core/py.typed"))
