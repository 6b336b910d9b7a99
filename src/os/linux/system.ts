import { isAbsolute, join } from 'node:path'
import { CachingTable } from '../caching-table.ts'
import type { System } from '../system.ts'
import { procReader } from './process-reader.ts'

/** The XDG specification calls a relative path invalid. */
const xdg = (folder: string | undefined, fallback: string): string =>
  join(folder && isAbsolute(folder) ? folder : fallback, 'whosup')

export const linux: System = {
  desktopSession() {
    const { DISPLAY, WAYLAND_DISPLAY, DBUS_SESSION_BUS_ADDRESS } = process.env
    return DISPLAY || WAYLAND_DISPLAY ? [DISPLAY, WAYLAND_DISPLAY, DBUS_SESSION_BUS_ADDRESS].join(' ') : undefined
  },
  openTray: async (view, listener) => (await import('./tray.ts')).openTray(view, listener),
  launchers: async (folders, program) => (await import('./launchers.ts')).desktopEntries(folders, program),
  loginAdvice({ SWAYSOCK, HYPRLAND_INSTANCE_SIGNATURE }) {
    const line = SWAYSOCK ? 'exec whosup tray' : HYPRLAND_INSTANCE_SIGNATURE && 'exec-once = whosup tray'
    return line && `Without uwsm or dex, this desktop runs no autostart entries. Then add to its config: ${line}`
  },
  lockForLife: async (path) => (await import('./lock.ts')).lockForLife(path),
  createProcessTable: () => new CachingTable(procReader()),
  openLight: async ({ DISPLAY }, events) =>
    DISPLAY ? (await import('./light-window.ts')).openLightWindow(DISPLAY, events) : undefined,
  openNotifier: async () => (await import('./notifier.ts')).openNotifier(),
  windows: async (variables) => (await import('./window-managers/index.ts')).linuxWindows(variables),
  ownHosts: async () => [
    (await import('./terminals/konsole.ts')).konsole,
    ...(await import('./terminals/gnome.ts')).GNOME_TERMINALS,
  ],
  opener: async (variables) => (await import('./opener.ts')).linuxOpener(variables),
  releaseProgramPages: async () => (await import('./program-pages.ts')).releaseProgramPages(),
  socketClients: async (...question) => (await import('./socket-clients.ts')).clientsOf(...question),
  closeDesktop: async () => (await import('./session-bus.ts')).closeSessionBus(),
  folders: (home, variables) => ({
    config: xdg(variables.XDG_CONFIG_HOME, join(home, '.config')),
    data: xdg(variables.XDG_DATA_HOME, join(home, '.local/share')),
  }),
}
