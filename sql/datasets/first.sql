SELECT * FROM arriving
