"""A real Slurm of one node, with its own configuration, key, folders and ports, on loopback."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin"
CONFIGURATION = """\
ClusterName=handtrace
SlurmctldHost={host}({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
EnforcePartLimits=ALL
ReturnToService=2
KillWait=2
NodeName=node NodeHostname={host} NodeAddr={address} CPUs=8 RealMemory=8000
PartitionName=main Nodes=node Default=YES MaxTime=60 State=UP
PartitionName=closed Nodes=node MaxTime=60 State=DOWN
"""


def is_installed():
    return all(shutil.which(name, path=SEARCH_PATH) for name in ("munged", "slurmctld", "slurmd"))


def own_address():
    """Slurm listens either everywhere, or where this machine's name leads."""
    return socket.gethostbyname(socket.gethostname())


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.bind((own_address(), 0))
        return [each.getsockname()[1] for each in sockets]


class Slurm:
    def __init__(self, folder):
        self.folder = folder
        self.daemons = []
        # Whatever cluster this machine belongs to stays out of it.
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SLURM", "SBATCH", "SQUEUE", "SCANCEL", "SINFO"))
        }
        self.env.update(SLURM_CONF=str(folder / "slurm.conf"), PATH=SEARCH_PATH)

    def ask(self, *words):
        return subprocess.run(
            words, env=self.env, capture_output=True, text=True, timeout=60, check=True
        ).stdout

    def jobs(self):
        return self.ask("squeue", "--noheader", "--array", "--format=%i").split()

    def wait_until(self, condition, seconds=180):
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline or any(d.poll() is not None for d in self.daemons):
                logs = [f"{log.name}:\n{log.read_text()}" for log in self.folder.glob("*.log")]
                raise AssertionError("Slurm has stopped or is stuck\n" + "\n".join(logs))
            time.sleep(0.1)

    def launch(self, *words):
        with open(self.folder / f"{words[0]}.log", "w") as log:
            self.daemons.append(subprocess.Popen(words, env=self.env, stdout=log, stderr=log))

    def start(self):
        folder = self.folder
        folder.chmod(0o755)
        for name in ("state", "spool"):
            (folder / name).mkdir()
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        host = socket.gethostname().split(".")[0]
        # No cgroup is used, but slurmd would stop if it could not detect their kind.
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(
                host=host,
                address=own_address(),
                ports=free_ports(2),
                user=getpass.getuser(),
                folder=folder,
            )
        )
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        self.launch("munged", "--foreground", f"--socket={folder}/munge.socket", *files)
        self.wait_until((folder / "munge.socket").exists)
        self.launch("slurmctld", "-D")
        self.launch("slurmd", "-D", "-N", "node")
        self.wait_until(lambda: self.ask("sinfo", "-h", "-p", "main", "-o", "%t") == "idle\n", 60)

    def stop(self):
        try:
            if len(self.daemons) == 3 and all(d.poll() is None for d in self.daemons):
                if jobs := self.jobs():
                    self.ask("scancel", *jobs)
                    self.wait_until(lambda: not self.jobs(), 20)
        finally:
            for daemon in reversed(self.daemons):
                daemon.terminate()
                try:
                    daemon.wait(10)
                except subprocess.TimeoutExpired:
                    daemon.kill()
                    daemon.wait()


@contextlib.contextmanager
def running():
    """Its folder is not pytest's, whose paths are too long for a socket."""
    if not is_installed():
        pytest.skip("slurm-wlm and munge are not installed")
    if not own_address().startswith("127."):
        pytest.skip("this machine's name does not lead to loopback, so Slurm would listen outside")
    with tempfile.TemporaryDirectory(prefix="slurm-") as folder:
        slurm = Slurm(Path(folder))
        try:
            slurm.start()
            yield slurm
        finally:
            slurm.stop()
