"""Phones that a provider hosts: credentials, the upload, the session's name, result and link."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from msgspec import structs

from vibetest.device.clouds.cloud import Cloud
from vibetest.device.clouds.providers import BrowserStack, Kobiton, LambdaTest, SauceLabs
from vibetest.device.clouds.uploads import uploaded
from vibetest.device.phone import Endpoint, Upload, open_phone
from vibetest.device.protocol import Device
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings

PROVIDERS: dict[str, type[Cloud]] = {
    "kobiton": Kobiton,
    "browserstack": BrowserStack,
    "saucelabs": SauceLabs,
    "lambdatest": LambdaTest,
}


def cloud_for(device: DeviceSettings, cancelled: Callable[[], bool] = lambda: False) -> Cloud:
    """Raises `Failed` if the provider is unknown or its credentials are not set."""
    provider = PROVIDERS.get(device.provider)
    if not provider:
        problem = f"{device.provider} is not a provider. Use one of {', '.join(PROVIDERS)}."
    elif device.platform is Platform.WEB:
        problem = "A provider runs android and ios apps. For a browser, name a `server:`."
    else:
        return provider(device, cancelled)
    raise Failed.of(FailureType.PROVIDER_ERROR, problem)


def open_on_cloud(
    device: DeviceSettings,
    app: AppSettings,
    state: Path,
    name: str,
    app_file: Path | None,
    cancelled: Callable[[], bool],
    notify: Callable[[str], None],
) -> Device:
    cloud = cloud_for(device, cancelled)
    has_build = app_file or cloud.given("app")
    if not (has_build or device.serial):
        way_out = f"Give --app FILE, or `file:` under `app: {device.platform}:` in vibetest.yaml."
        raise cloud.failed(f"needs a build to install. {way_out}")
    with uploaded(cloud, app_file, state, notify) if app_file else nullcontext("") as build:
        notify(f"Asking {cloud.title} for {cloud.given('deviceName') or 'a phone'}.")
        endpoint = Endpoint(
            cloud.hub,
            cloud.defaults(name, app.id) | ({} if has_build else _installed(device, app)),
            cloud.auth,
            cloud.title,
            shell=False,
            report=cloud.report,
            link=cloud.link,
            upload=Upload(app_file, partial(cloud.reinstall, app.id, build)) if app_file else None,
            serial_keys=cloud.serial_keys,
            cancelled=cancelled,
        )
        return open_phone(structs.replace(device, capabilities=cloud.chosen(build)), app, endpoint)


def _installed(device: DeviceSettings, app: AppSettings) -> dict[str, str]:
    """Names the app that a private phone keeps. Told of no app, a provider opens a browser."""
    if device.platform is Platform.IOS:
        return {"appium:bundleId": app.id}
    activity = {"appium:appActivity": app.activity} if app.activity else {}
    return {"appium:appPackage": app.id} | activity
