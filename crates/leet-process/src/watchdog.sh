# Leads a process group, and ends it once its own input closes, as when LEET is killed.
# The argument, if any, is a folder to remove.
trap '' TERM HUP INT
read -r _
kill -s TERM 0
sleep 1
[ -z "$1" ] || rm -rf "$1"
kill -s KILL 0
