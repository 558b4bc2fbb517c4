"""A process that ends together with all that it has started."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    SUSPENDED = 0x4
    ACCOUNTS, LIMITS, END_ON_CLOSE = 1, 9, 0x2000  # from winnt.h
    KERNEL = ctypes.WinDLL("kernel32")
    KERNEL.CreateJobObjectW.restype = HANDLE

    @contextmanager
    def family(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
        """In a Windows job object, which also ends if this process is killed."""
        job = HANDLE(KERNEL.CreateJobObjectW(None, None))
        limits, accounts = (ctypes.c_uint32 * 36)(), (ctypes.c_uint32 * 12)()
        limits[4] = END_ON_CLOSE  # LimitFlags
        KERNEL.SetInformationJobObject(job, LIMITS, limits, ctypes.sizeof(limits))
        flags = SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP  # Ctrl-C is for the build alone
        try:
            with subprocess.Popen(command, creationflags=flags, **options) as process:
                try:
                    handle = HANDLE(vars(process)["_handle"])
                    KERNEL.AssignProcessToJobObject(job, handle)
                    ctypes.windll.ntdll.NtResumeProcess(handle)
                    yield process
                finally:
                    KERNEL.TerminateJobObject(job, 1)
                    process.kill()
            # A folder cannot be removed until the last process in it has gone.
            query = job, ACCOUNTS, accounts, ctypes.sizeof(accounts), None
            while KERNEL.QueryInformationJobObject(*query) and accounts[10]:  # ActiveProcesses
                time.sleep(0.005)
        finally:
            KERNEL.CloseHandle(job)

else:

    @contextmanager
    def family(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
        with subprocess.Popen(command, start_new_session=True, **options) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
