// The Maintenance tab: the backup, the support bundle, a new PIN, restart and shut down.

import { el, fill } from "/pages/web/lib/dom.js";
import { confirmedButton, download, hint, keys, notice, section } from "./parts.js";
import { ask, device, messages, reloadAfterRestart } from "./session.js";

export async function maintenanceTab() {
  const [view, pinOutcome, powerOutcome] = [el("div", { class: "tab" }), el("div"), el("div")];
  async function newPin() {
    await ask("POST", "/device/pin");
    fill(view, notice(messages.restarting));
    if (device.installed) history.replaceState(null, "", "#card");
    await reloadAfterRestart();
  }
  const power = (action, words) => async () => {
    await ask("POST", "/device/power", { action });
    fill(view, notice(words));
    await reloadAfterRestart();
  };
  const powerKeys = keys(
    confirmedButton(messages.maintenance.reboot, powerOutcome, power("reboot", messages.maintenance.rebooting)),
    confirmedButton(messages.maintenance.poweroff, powerOutcome, power("poweroff", messages.maintenance.poweringOff)),
  );
  const pinKeys = keys(confirmedButton(messages.maintenance.newPin, pinOutcome, newPin));
  return fill(
    view,
    section(messages.maintenance.matches, hint(messages.maintenance.backupHint), keys(download(messages.maintenance.backup, "/backup"))),
    section(messages.maintenance.help, hint(messages.maintenance.bundleHint), keys(download(messages.maintenance.bundle, "/bundle"))),
    device.has_pin && section(messages.pair.pin, hint(messages.maintenance.newPinHint), pinKeys, pinOutcome),
    device.installed && section(messages.maintenance.power, hint(messages.maintenance.powerHint), powerKeys, powerOutcome),
  );
}
