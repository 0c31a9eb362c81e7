# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2016 # see() expands them
# What needs no module, on the sample of format 1.0. Its values never change.

head -c -30 1.0.pcm >cut.pcm
echo text >text.pcm
csv='--format csv --timestamps'
few='--per total --show ipc'

# Names
see subjects 'pcmdump list metrics | awk "{ print \$3, \$1 \":\" \$2 }"'
see words 'pcmdump list groups'
see words 'pcmdump list | grep -owE "^(ipc|l3:hits)"'
see words 'pcmdump list metrics | cut -d" " -f1 | xargs -n 32 | while read -r names; do pcmdump report 1.0.pcm --format prometheus --show "$names"; done | awk "\$2 == \"TYPE\" { print \$3 \":\" \$4 }"'

# Formats
see csv 'pcmdump report 1.0.pcm --format csv --per total'
see csv "pcmdump report 1.0.pcm $csv --per all"
see json 'pcmdump report 1.0.pcm --format json --per all --timestamps'
see prometheus 'pcmdump report 1.0.pcm --format prometheus --per all'
see trace 'pcmdump report 1.0.pcm --format trace --per all'
see csv_values "pcmdump report 1.0.pcm $csv --per total -n 1"
see json_values 'pcmdump report 1.0.pcm --format json --timestamps --per total -n 1'
see prometheus_values 'pcmdump report 1.0.pcm --format prometheus --per total'
see trace_values 'pcmdump report 1.0.pcm --format trace --per total --show ipc,package_watts -n 2'
see words "pcmdump report 1.0.pcm $few -n 1 | grep -owE 'total|[0-9]\.[0-9]{3}'"
see words "pcmdump report 1.0.pcm $few -n 1 --format table | grep -ow total"

# Flags
see csv_values "pcmdump report - $csv $few <1.0.pcm"
both csv_values '-i --interval' "pcmdump report 1.0.pcm $csv $few FLAG 1s"
both csv_values '-d --duration' "pcmdump report 1.0.pcm $csv $few FLAG 10ms"
both csv_values '-n --count' "pcmdump report 1.0.pcm $csv $few FLAG 1"
both columns '-g --groups' "pcmdump report 1.0.pcm $csv FLAG link"
both columns '-o --output' "pcmdump report 1.0.pcm $csv $few FLAG f >/dev/null && cat f && rm f"
see columns "pcmdump report 1.0.pcm $csv $few -o -"
see columns "pcmdump report 1.0.pcm $csv --show smi,event_llc --show IPC"
for time in 100000us 100ms 0.1 0.1s 2m 1h; do
	see rows "pcmdump report 1.0.pcm $csv $few -i $time"
done
for kind in cpu core socket total channel link slice; do
	see rows "pcmdump report 1.0.pcm $csv -n 1 --per $kind"
done
see rows "pcmdump report 1.0.pcm $csv -n 1"
see prometheus 'pcmdump report 1.0.pcm --format prometheus --show ipc'
both words '-h --help' 'pcmdump FLAG >f && grep -oE -- "--[a-z]+" f'
both words '-V --version' 'pcmdump FLAG >f && sed "s/[0-9][0-9.]*/N/" f'

# Exit statuses
see rows "pcmdump report cut.pcm $csv $few"
for arguments in text.pcm absent.pcm '1.0.pcm -o /dev/full' '' '1.0.pcm -i 5x' \
	'1.0.pcm -n 0' '1.0.pcm --no-such-flag' '1.0.pcm -g no_such' \
	'1.0.pcm --per no_such' '1.0.pcm --show no_such' '1.0.pcm --format no_such'; do
	see size "pcmdump report $arguments"
done
see size 'pcmdump no_such'

# pcmplot
see svg 'pcmplot 1.0.pcm >whole.svg && cat whole.svg'
see svg 'pcmplot - <1.0.pcm >f && cmp f whole.svg && cat f'
both svg '-o --output' 'pcmplot 1.0.pcm FLAG f.svg >/dev/null && cat f.svg && rm f.svg'
both words '-t --title' 'pcmplot 1.0.pcm FLAG Heading | grep -o Heading'
both svg '-i --interval' 'pcmplot 1.0.pcm FLAG 1s >f && ! cmp -s f whole.svg && cat f'
both words '-h --help' 'pcmplot FLAG >f && grep -oE -- "--[a-z]+" f'
see svg 'pcmplot cut.pcm'
for arguments in text.pcm '' '1.0.pcm -i 5x' '1.0.pcm --no-such-flag'; do
	see size "pcmplot $arguments"
done
