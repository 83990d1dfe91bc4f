"""A script that installs Lean with py-rattler. A failure's reason goes to standard output.

py-rattler's threads can crash Python as it shuts down, so no other process imports it, and this one
skips the shutdown (https://github.com/PyO3/pyo3-async-runtimes/issues/40).
"""

import os
import sys
from pathlib import Path


async def _fetch(channel: str, version: str, prefix: str, downloads: str, disk_bytes: str) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    print(f"Lean {version} was not found. Looking it up on {channel}.", file=sys.stderr)
    records = await solve(
        [channel],
        [f"lean4 =={version}"],
        gateway=Gateway(cache_dir=Path(downloads, "index")),
        virtual_packages=VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(
        f"Installing it once into {prefix}: "
        f"{megabytes:,.0f} MB to download, {int(disk_bytes) / 1e9:.1f} GB on disk.",
        file=sys.stderr,
    )
    # py-rattler draws its progress bars on standard error, if that is a terminal.
    await install(records, prefix, cache_dir=Path(downloads, "packages"), show_progress=True)


if __name__ == "__main__":
    import asyncio

    try:
        asyncio.run(_fetch(*sys.argv[1:]))
    except BaseException as error:  # py-rattler's errors share no base class.
        print(error, flush=True)
        os._exit(1)
    os._exit(0)
