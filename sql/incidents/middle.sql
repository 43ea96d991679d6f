SELECT median(lon) AS lon, median(lat) AS lat FROM incidents
