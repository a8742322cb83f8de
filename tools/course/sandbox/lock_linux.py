"""Confine this process for good, and then become the program that follows `--`.

It runs alone, before any student's code, and imports nothing from the repository.
"""

import argparse
import ctypes
import errno
import os
import resource
import signal
import socket
import termios

import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock

# Every other system call is refused. So there is no socket to a network or a service, no new
# process, and nothing that only root may do, even if the grader is root.
ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 lseek sendfile copy_file_range close close_range
    creat dup dup2 dup3 pipe pipe2 flock fsync fdatasync ftruncate fadvise64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise msync mincore mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm setitimer getitimer
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    eventfd2 sendto recvfrom getsockname getpeername getsockopt shutdown
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getgroups getresuid getresgid
    uname sysinfo getrandom getrlimit execve exit exit_group
""".split()  # noqa: SIM905
# Landlock does not guard a file's mode or dates. These change nothing and report success,
# since copying a file within the scratch folder calls them.
IGNORED_CALLS = ["chmod", "fchmod", "fchmodat", "fchmodat2", "utime", "utimes", "utimensat"]
# Calls that a library does without, if the system seems not to have them.
ABSENT_CALLS = ["clone3", "openat2", "epoll_pwait2"]
UNSUPPORTED_CALLS = ["listxattr", "llistxattr", "flistxattr", "fallocate"]
# F_DUPFD to F_SETLKW, and F_DUPFD_CLOEXEC. Among the others, F_SETOWN aims a signal.
FILE_CONTROLS = [*range(8), 1030]
TERMINAL_CONTROLS = [termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD]
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1
OPEN_FILES = 64


def limit_resources(disk: int, memory: int) -> None:
    """Hard stops, behind the limits that the grader watches for."""
    # Threads reserve far more addresses than they use.
    addresses = 4 * memory + 4_000_000_000
    resource.setrlimit(resource.RLIMIT_AS, (addresses, addresses))
    resource.setrlimit(resource.RLIMIT_FSIZE, (disk, disk))
    resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # End with the grader, however that ends.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def limit_files(readable: list[str], scratch: str) -> None:
    # Not strict, so that rights which an older kernel lacks are left to `limit_calls`.
    rules = Landlock(strict=False)
    for path in [*readable, "/proc/self"]:
        rules.add_path_rule(path, access=AccessFs.READ_FILE | AccessFs.EXECUTE)
        if os.path.isdir(path):  # noqa: PTH112
            rules.add_path_rule(path, access=AccessFs.READ_DIR)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.allow_read_write(scratch)
    rules.add_path_rule(scratch, access=AccessFs.REFER)
    rules.apply()


def limit_calls() -> None:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(action: int, name: str, *conditions: seccomp.Arg) -> None:
        # An older libseccomp does not know the newest calls, which then stay refused.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(action, name, *conditions)

    def equals(position: int, value: int) -> seccomp.Arg:
        return seccomp.Arg(position, seccomp.EQ, value)

    def has_bits(position: int, mask: int, value: int) -> seccomp.Arg:
        return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value)

    for name in ALLOWED_CALLS:
        add(seccomp.ALLOW, name)
    for name in IGNORED_CALLS:
        add(seccomp.ERRNO(0), name)
    for name in ABSENT_CALLS:
        add(seccomp.ERRNO(errno.ENOSYS), name)
    for name in UNSUPPORTED_CALLS:
        add(seccomp.ERRNO(errno.ENOTSUP), name)
    # Before Linux 6.2, Landlock lets a file that may only be read be emptied as it is opened.
    for name, flags in [("open", 1), ("openat", 2)]:
        add(seccomp.ALLOW, name, has_bits(flags, os.O_TRUNC, 0))
        add(seccomp.ALLOW, name, has_bits(flags, os.O_ACCMODE, os.O_WRONLY))
        add(seccomp.ALLOW, name, has_bits(flags, os.O_ACCMODE, os.O_RDWR))
    for control in FILE_CONTROLS:
        add(seccomp.ALLOW, "fcntl", equals(1, control))
    for control in TERMINAL_CONTROLS:
        add(seccomp.ALLOW, "ioctl", equals(1, control))
    # A thread, but no process. A signal or a limit for itself alone.
    add(seccomp.ALLOW, "clone", has_bits(0, CLONE_THREAD, CLONE_THREAD))
    add(seccomp.ALLOW, "kill", equals(0, os.getpid()))
    add(seccomp.ALLOW, "tgkill", equals(0, os.getpid()))
    add(seccomp.ALLOW, "prlimit64", equals(0, 0), equals(2, 0))
    # A pair of streams, as asyncio makes, leads only to itself.
    stream = has_bits(1, 0xF, socket.SOCK_STREAM)
    add(seccomp.ALLOW, "socketpair", equals(0, socket.AF_UNIX), stream)
    rules.load()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scratch", required=True)
    parser.add_argument("--disk", type=int, required=True)
    parser.add_argument("--memory", type=int, required=True)
    parser.add_argument("--read", action="append")
    parser.add_argument("program", nargs="+")
    options = parser.parse_args()
    limit_resources(options.disk, options.memory)
    limit_files(options.read, options.scratch)
    limit_calls()
    os.execv(options.program[0], options.program)


if __name__ == "__main__":
    main()
