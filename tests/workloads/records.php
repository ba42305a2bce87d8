<?php
// The work of records.py.
$total = 0;
for ($batch = 0; $batch < 40; $batch++) {
    $rows = [];
    for ($i = 0; $i < 2500; $i++)
        $rows[] = ["id" => $i, "mail" => "user" . $i * $batch . "@host" . $i % 17 . ".test",
                   "tags" => [$i % 3, $i % 5]];
    $rows = json_decode(json_encode($rows), true);
    usort($rows, fn($a, $b) => strcmp($a["mail"], $b["mail"]));
    foreach ($rows as $row) {
        preg_match('/(\w+)@(\w+)\.test/', $row["mail"], $parts);
        $total += strlen($parts[1]);
    }
}
echo $total, "\n";
