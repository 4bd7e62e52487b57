"""Android settings that steps change. Each tells `remember` how to put it back."""

from collections.abc import Callable, Collection
from functools import partial

from vibetest.device.phone.driver import Driver
from vibetest.device.phone.failures import cannot, not_accepted
from vibetest.model.platforms import Platform
from vibetest.model.steps import Permission
from vibetest.model.support import permissions

Remember = Callable[[str, Callable[[], object]], None]


def network(driver: Driver, remember: Remember, serial: str, on: bool) -> None:
    over_wifi = not serial.startswith(("127.", "localhost")) and (
        ":" in serial or "._tcp" in serial
    )
    if over_wifi and not on and not driver.endpoint.provider:
        raise cannot("adb reaches this phone over Wi-Fi, which this would cut. Use a cable.")
    was = driver.mobile("getConnectivity", services=["wifi", "data"])
    remember("network", partial(driver.mobile, "setConnectivity", **was))
    driver.mobile("setConnectivity", wifi=on, data=on)


def dark_mode(driver: Driver, remember: Remember, on: bool) -> None:
    set_to = partial(driver.mobile, "setUiMode", mode="night")
    remember("dark mode", partial(set_to, value=driver.mobile("getUiMode", mode="night")))
    set_to(value="yes" if on else "no")


def permission(driver: Driver, remember: Remember, package: str, step: Permission) -> None:
    def listed(kind: str) -> set[str]:
        return set(driver.mobile("getPermissions", type=kind, appPackage=package))

    def change(names: Collection[str], allow: bool) -> None:
        action = "grant" if allow else "revoke"
        driver.mobile("changePermissions", permissions=names, appPackage=package, action=action)

    granted = listed("granted")
    names = set(permissions(step.name, Platform.ANDROID) or ()) & (granted | listed("denied"))
    if not names:
        raise not_accepted(f"{package} has no {step.name} permission to set on this phone.")
    for name in names:
        remember(name, partial(change, [name], name in granted))
    # Revoking even what was never granted can end the app's process.
    if changing := sorted(names - granted if step.allow else names & granted):
        change(changing, step.allow)
