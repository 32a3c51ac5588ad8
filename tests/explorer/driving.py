"""What a user does on the page, and the texts that the tests share."""

import base64
import re
import zipfile

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

RUSSIAN = "товар;цена\r\nМолоко цельное;89\r\nХлеб ржаной;45\r\nМасло сливочное;210\r\n"
TREE = "C:.\r\n├───exports\r\n│   └───2024\r\n└───logs\r\n"
JAPANESE = (
    "商品名,単価,備考\r\nボールペン,120,在庫を確認しています\r\nコピー用紙,450,来週までに納品します\r\n"
)
PLAIN = "1;Smith;40\r\n" * 10_000
LATE = "0;Café;1\r\n" + PLAIN + "2;Dvořák Jiří;Nájem garáže\r\n" * 200
GERMAN, APPENDED = "1;Müller;Köln\r\n" * 30, "2;Schäfer;Düren\r\n" * 5
MIXED = GERMAN.encode("cp1252") + APPENDED.encode()
GARBLED = GERMAN.encode().decode("cp1252")
UNSURE = b"id,code\n1,Z\xf8x\n"
CONVERSIONS = re.compile("/v1/convert")
VERDICTS = re.compile("/v1/detect")
ANY = re.compile(".+")

DRAG = """([type, name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
    const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
    return !document.querySelector("h1").dispatchEvent(event);
}"""
RECORD_UPLOADS = """() => {
    const send = XMLHttpRequest.prototype.send;
    window.uploads = [];
    XMLHttpRequest.prototype.send = function (body) { uploads.push(body.size); send.call(this, body); };
}"""


def drop(page, name, data, shown=ANY):
    for event in ("dragover", "drop"):
        assert page.evaluate(DRAG, [event, name, base64.b64encode(data).decode()]), (
            "the page refused the drag"
        )
    if shown:
        expect(page.locator("#name")).to_contain_text(name[:4])
        expect(page.locator("#encoding:visible")).to_have_text(shown)


def drop_paths(page, *paths):
    """Drags files and folders from the disk, as the desktop does."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 30, "data": data})


def fetch(page, url):
    page.locator("#url").fill(url)
    page.keyboard.press("Enter")


def first_download(page):
    return page.locator("#download")


def reading_button(page, encoding):
    return page.get_by_role("button", name=f"Download this reading, {encoding}", exact=True)


def choice(page, name):
    return page.get_by_role("alert").get_by_role("button", name=name)


def downloaded(page, control=None):
    """The name and the text that a click saves."""
    with page.expect_download() as download:
        (control or first_download(page)).click()
    return download.value.suggested_filename, download.value.path().read_bytes().decode()


def downloaded_all(page):
    """The name of the zip that a table's button saves, and its texts by their paths."""
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all").click()
    with zipfile.ZipFile(download.value.path()) as saved:
        return download.value.suggested_filename, {
            name: saved.read(name).decode() for name in saved.namelist()
        }


def failed(page):
    """The message after a download that must fail, and save nothing."""
    saved = []
    page.on("download", lambda download: saved.append(download))
    first_download(page).click()
    expect(page.get_by_role("alert")).to_contain_text("was not saved")
    assert saved == []
    return page.get_by_role("alert")


def set_language(page, code):
    page.get_by_label("Language").fill(code)
    page.keyboard.press("Enter")


def refused(page, control=None):
    """The message after a click that must save nothing. The focus must be on its first choice."""
    saved = []
    page.on("download", lambda download: saved.append(download))
    (control or first_download(page)).click()
    expect(page.get_by_role("alert").get_by_role("button").first).to_be_focused()
    assert saved == []
    return page.get_by_role("alert")


def held_back(page, pattern):
    """The requests that match, which wait until the test lets them go on."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    return routes


def first_of(page, routes):
    while not routes:
        page.wait_for_timeout(20)
    return routes[0]


def snippet(page, runtime):
    return page.locator(f"[data-runtime={runtime}] code").text_content()
