model: so101.xml
control_rate: 30
