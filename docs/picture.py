"""Makes the README's picture of the page, from the demo's simulated runner.

Usage: python -m docs.picture, with the `test` extra and Chromium.
"""

import io
import signal
import subprocess
from pathlib import Path

from PIL import Image

from tests.browser import chromium, tab
from tests.service import SCOP

HEIGHT, GAP = 900, 24


def shoot(browser, link, width, scheme, path):
    with tab(browser, link, width, color_scheme=scheme) as page:
        page.set_viewport_size({**page.viewport_size, "height": HEIGHT})
        page.goto(path)
        return Image.open(io.BytesIO(page.screenshot()))


def main():
    command = [SCOP, "demo", "--serve"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as demo:
        try:
            link = next(line.strip() for line in demo.stdout if line.startswith("http"))
            next(line for line in demo.stdout if "listens on" in line)
            with chromium() as browser:
                phone = shoot(browser, link, "phone", "dark", "/")
                desktop = shoot(browser, link, "desktop", "light", "/progress")
        finally:
            demo.send_signal(signal.SIGINT)
    picture = Image.new("RGBA", (phone.width + GAP + desktop.width, HEIGHT))
    picture.paste(phone, (0, 0))
    picture.paste(desktop, (phone.width + GAP, 0))
    picture.save(Path(__file__).with_name("page.png"), optimize=True)


if __name__ == "__main__":
    main()
