import { existsSync, statfsSync } from 'node:fs';

/** The magic numbers of statfs(2). */
const LOCAL_ON_LINUX = {
  ext: 0xef53,
  xfs: 0x58465342,
  btrfs: 0x9123683e,
  zfs: 0x2fc12fc1,
  f2fs: 0xf2f52010,
  tmpfs: 0x01021994,
  overlay: 0x794c7630,
};

/** False where it is not known. macOS numbers its file systems as they are loaded, and Windows does not tell. */
export function isOnLocalDisk(folder: string): boolean {
  const { type } = statfsSync(folder);
  if (process.platform === 'darwin') return type === statfsSync('/').type;
  return process.platform === 'linux' && Object.values(LOCAL_ON_LINUX).includes(type);
}

/** `stem`.asktree, with a number added if that is taken. */
export function unusedFolder(stem: string): string {
  for (let n = 1; ; n++) {
    const folder = `${stem}${n > 1 ? `-${n}` : ''}.asktree`;
    if (!existsSync(folder)) return folder;
  }
}
