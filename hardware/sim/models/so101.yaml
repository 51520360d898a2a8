model: so101.xml
control_rate: 30
max_speed: {shoulder_pan: 3, shoulder_lift: 3, elbow_flex: 3, wrist_flex: 3, wrist_roll: 3}
