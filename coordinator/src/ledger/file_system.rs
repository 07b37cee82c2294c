//! Whether a path is on a network file system, where SQLite's write-ahead log is not safe.
//!
//! It goes by Linux's table of mounts. Where there is no such table, every path counts as local.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The types of file system that several machines share.
const SHARED: &[&str] = &[
    "afs",
    "beegfs",
    "ceph",
    "cifs",
    "coda",
    "cxfs",
    "davfs",
    "dvs",
    "fhgfs",
    "gfs",
    "gfs2",
    "glusterfs",
    "gpfs",
    "lustre",
    "ncpfs",
    "nfs",
    "nfs4",
    "ocfs2",
    "orangefs",
    "panfs",
    "pvfs2",
    "smb3",
    "smbfs",
    "wekafs",
];
/// Most FUSE file systems reach over a network. These do not, or are how a container gets a folder of its own host.
const LOCAL_FUSE: &[&str] = &[
    "bindfs",
    "cryfs",
    "encfs",
    "ext4",
    "fakeowner",
    "fuse-overlayfs",
    "fuse2fs",
    "gocryptfs",
    "grpcfuse",
    "mergerfs",
    "osxfs",
    "shfs",
    "unionfs",
    "unionfs-fuse",
    "virtiofs",
];

/// The type of the network file system that holds `path`, or would hold it if it were made.
pub fn network_type(path: &Path) -> Option<String> {
    let path = std::path::absolute(path).ok()?;
    let nearest = path.ancestors().find_map(|ancestor| fs::metadata(ancestor).ok())?;
    let mounts = fs::read("/proc/self/mountinfo").ok()?;
    let mounts = String::from_utf8_lossy(&mounts);
    network_type_of_device(nearest.dev(), &mounts).map(str::to_owned)
}

/// A line of `mounts` is like `36 25 0:52 / /home rw shared:7 - nfs4 server:/home rw`, where `0:52` is the device.
fn network_type_of_device(device: u64, mounts: &str) -> Option<&str> {
    // Linux spreads the two numbers over the device's hexadecimal digits as `MMMMMmmmmmmMMMmm`.
    let major = (device >> 32 & 0xffff_f000) | (device >> 8 & 0xfff);
    let minor = (device >> 12 & 0xffff_ff00) | (device & 0xff);
    let name = format!("{major}:{minor}");
    let line = mounts.lines().find(|line| line.split(' ').nth(2) == Some(&name))?;
    let (_, description) = line.split_once(" - ")?;
    let (kind, _) = description.split_once(' ')?;
    if is_network(kind) { Some(kind) } else { None }
}

fn is_network(kind: &str) -> bool {
    match kind.strip_prefix("fuse.") {
        Some(program) => !LOCAL_FUSE.contains(&program),
        None => kind == "fuse" || SHARED.contains(&kind),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(kind: &str) -> Option<String> {
        let mounts =
            format!("25 1 254:0 / / rw - ext4 /dev/vda rw\n36 25 0:300 / /a\\040b rw shared:7 - {kind} x rw\n");
        assert_eq!(network_type_of_device(254 << 8, &mounts), None);
        // The minor number 300 is 0x12c.
        network_type_of_device(0x10_002c, &mounts).map(str::to_owned)
    }

    #[test]
    fn shared_file_systems_are_known_by_their_device() {
        for kind in
            ["nfs", "nfs4", "cifs", "smb3", "lustre", "gpfs", "beegfs", "ceph", "fuse.sshfs", "fuse.new", "fuse"]
        {
            assert_eq!(verdict(kind).as_deref(), Some(kind));
        }
    }

    #[test]
    fn disks_and_the_volumes_of_containers_are_local() {
        for kind in
            ["xfs", "zfs", "tmpfs", "overlay", "virtiofs", "9p", "fuseblk", "fuse.fuse-overlayfs", "fuse.grpcfuse"]
        {
            assert_eq!(verdict(kind), None, "{kind}");
        }
    }
}
