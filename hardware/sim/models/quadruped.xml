<!-- A 12.6 kg robot dog with 0.42 m legs and quasi-direct-drive motors. -->
<mujoco model="quadruped">
  <compiler angle="radian"/>
  <option cone="elliptic" impratio="10"/>

  <asset>
    <material name="coat" rgba="0.96 0.62 0.16 1" specular="0.3" shininess="0.5"/>
    <material name="cream" rgba="0.97 0.94 0.87 1" specular="0.3" shininess="0.5"/>
    <material name="graphite" rgba="0.2 0.22 0.26 1" specular="0.4" shininess="0.6"/>
    <material name="rubber" rgba="0.07 0.07 0.08 1" specular="0.2"/>
    <material name="collar" rgba="0.05 0.62 0.68 1" emission="0.3"/>
  </asset>

  <default>
    <geom friction="0.6" material="coat"/>
    <joint axis="0 1 0" armature="0.01" damping="0.1" frictionloss="0.1"/>
    <position kp="50" kv="1.4" forcerange="-24 24"/>
    <default class="abduction">
      <joint axis="1 0 0" range="-1.05 1.05"/>
    </default>
    <default class="hip">
      <joint range="-1.5 4"/>
    </default>
    <default class="knee">
      <joint range="-2.7 -0.6"/>
      <position forcerange="-36 36"/>
    </default>
    <default class="motor">
      <geom type="cylinder" size="0.042 0.02" zaxis="0 1 0" material="graphite"/>
    </default>
    <default class="thigh">
      <geom type="capsule" size="0.016" fromto="0 0 0 0 0 -0.21"/>
    </default>
    <default class="shank">
      <geom type="capsule" size="0.01" fromto="0 0 -0.03 0 0 -0.18" material="graphite"/>
    </default>
    <default class="paw">
      <geom size="0.022" pos="0 0 -0.21" priority="1" friction="0.9" material="rubber"/>
    </default>
    <!-- Trim is only drawn. -->
    <default class="trim">
      <geom contype="0" conaffinity="0" group="1"/>
      <default class="haunch">
        <geom type="ellipsoid" size="0.045 0.024 0.105" pos="0 0 -0.05"/>
      </default>
      <default class="hub">
        <geom type="cylinder" size="0.018 0.004" zaxis="0 1 0" material="graphite"/>
      </default>
      <default class="kneecap">
        <geom type="cylinder" size="0.018 0.018" zaxis="0 1 0" material="graphite"/>
      </default>
    </default>
  </default>

  <worldbody>
    <body name="torso" pos="0 0 0.3">
      <freejoint/>
      <inertial pos="0.015 0 0.005" mass="5.5" diaginertia="0.02 0.08 0.085"/>
      <geom type="capsule" size="0.066" fromto="-0.16 0 0.005 0.16 0 0.005"/>
      <geom name="head" size="0.052" pos="0.275 0 0.05"/>
      <geom class="trim" type="ellipsoid" size="0.14 0.062 0.055" pos="0.04 0 -0.018" material="cream"/>
      <geom name="saddle" type="box" size="0.09 0.045 0.014" pos="-0.02 0 0.062" material="graphite"/>
      <geom class="trim" type="capsule" size="0.04" fromto="0.19 0 0.015 0.26 0 0.045"/>
      <geom class="trim" type="cylinder" size="0.049 0.007" pos="0.225 0 0.03" zaxis="1 0 0.43" material="collar"/>
      <geom class="trim" type="capsule" size="0.027" fromto="0.3 0 0.035 0.34 0 0.032" material="cream"/>
      <geom class="trim" size="0.012" pos="0.362 0 0.043" material="rubber"/>
      <geom class="trim" size="0.009" pos="0.312 0.024 0.071" material="rubber"/>
      <geom class="trim" size="0.009" pos="0.312 -0.024 0.071" material="rubber"/>
      <geom class="trim" type="ellipsoid" size="0.022 0.008 0.04" pos="0.265 0.052 0.053" euler="0.35 0.2 0" material="graphite"/>
      <geom class="trim" type="ellipsoid" size="0.022 0.008 0.04" pos="0.265 -0.052 0.053" euler="-0.35 0.2 0" material="graphite"/>
      <geom class="trim" type="capsule" size="0.009" fromto="-0.21 0 0.03 -0.275 0 0.062"/>
      <geom class="trim" size="0.012" pos="-0.277 0 0.063" material="cream"/>

      <body name="front_left_hip" pos="0.18 0.05 0">
        <inertial pos="0 0.01 0" mass="0.6" diaginertia="0.0005 0.0007 0.0005"/>
        <joint name="front_left_abduction" class="abduction"/>
        <geom class="motor" pos="0 0.035 0"/>
        <body name="front_left_thigh" pos="0 0.075 0">
          <inertial pos="0 -0.015 -0.03" mass="0.95" diaginertia="0.0048 0.0047 0.0009"/>
          <joint name="front_left_hip" class="hip"/>
          <geom class="thigh"/>
          <geom class="haunch"/>
          <geom class="hub" pos="0 0.02 0"/>
          <body name="front_left_shank" pos="0 0 -0.21">
            <inertial pos="0 0 -0.11" mass="0.22" diaginertia="0.0013 0.0013 0.00004"/>
            <joint name="front_left_knee" class="knee"/>
            <geom class="kneecap"/>
            <geom class="shank"/>
            <geom class="paw"/>
          </body>
        </body>
      </body>

      <body name="front_right_hip" pos="0.18 -0.05 0">
        <inertial pos="0 -0.01 0" mass="0.6" diaginertia="0.0005 0.0007 0.0005"/>
        <joint name="front_right_abduction" class="abduction"/>
        <geom class="motor" pos="0 -0.035 0"/>
        <body name="front_right_thigh" pos="0 -0.075 0">
          <inertial pos="0 0.015 -0.03" mass="0.95" diaginertia="0.0048 0.0047 0.0009"/>
          <joint name="front_right_hip" class="hip"/>
          <geom class="thigh"/>
          <geom class="haunch"/>
          <geom class="hub" pos="0 -0.02 0"/>
          <body name="front_right_shank" pos="0 0 -0.21">
            <inertial pos="0 0 -0.11" mass="0.22" diaginertia="0.0013 0.0013 0.00004"/>
            <joint name="front_right_knee" class="knee"/>
            <geom class="kneecap"/>
            <geom class="shank"/>
            <geom class="paw"/>
          </body>
        </body>
      </body>

      <body name="back_left_hip" pos="-0.18 0.05 0">
        <inertial pos="0 0.01 0" mass="0.6" diaginertia="0.0005 0.0007 0.0005"/>
        <joint name="back_left_abduction" class="abduction"/>
        <geom class="motor" pos="0 0.035 0"/>
        <body name="back_left_thigh" pos="0 0.075 0">
          <inertial pos="0 -0.015 -0.03" mass="0.95" diaginertia="0.0048 0.0047 0.0009"/>
          <joint name="back_left_hip" class="hip"/>
          <geom class="thigh"/>
          <geom class="haunch"/>
          <geom class="hub" pos="0 0.02 0"/>
          <body name="back_left_shank" pos="0 0 -0.21">
            <inertial pos="0 0 -0.11" mass="0.22" diaginertia="0.0013 0.0013 0.00004"/>
            <joint name="back_left_knee" class="knee"/>
            <geom class="kneecap"/>
            <geom class="shank"/>
            <geom class="paw"/>
          </body>
        </body>
      </body>

      <body name="back_right_hip" pos="-0.18 -0.05 0">
        <inertial pos="0 -0.01 0" mass="0.6" diaginertia="0.0005 0.0007 0.0005"/>
        <joint name="back_right_abduction" class="abduction"/>
        <geom class="motor" pos="0 -0.035 0"/>
        <body name="back_right_thigh" pos="0 -0.075 0">
          <inertial pos="0 0.015 -0.03" mass="0.95" diaginertia="0.0048 0.0047 0.0009"/>
          <joint name="back_right_hip" class="hip"/>
          <geom class="thigh"/>
          <geom class="haunch"/>
          <geom class="hub" pos="0 -0.02 0"/>
          <body name="back_right_shank" pos="0 0 -0.21">
            <inertial pos="0 0 -0.11" mass="0.22" diaginertia="0.0013 0.0013 0.00004"/>
            <joint name="back_right_knee" class="knee"/>
            <geom class="kneecap"/>
            <geom class="shank"/>
            <geom class="paw"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position class="abduction" joint="front_left_abduction"/>
    <position class="hip" joint="front_left_hip"/>
    <position class="knee" joint="front_left_knee"/>
    <position class="abduction" joint="front_right_abduction"/>
    <position class="hip" joint="front_right_hip"/>
    <position class="knee" joint="front_right_knee"/>
    <position class="abduction" joint="back_left_abduction"/>
    <position class="hip" joint="back_left_hip"/>
    <position class="knee" joint="back_left_knee"/>
    <position class="abduction" joint="back_right_abduction"/>
    <position class="hip" joint="back_right_hip"/>
    <position class="knee" joint="back_right_knee"/>
  </actuator>

  <keyframe>
    <key name="home" qpos="0 0 0.3 1 0 0 0  0 0.83 -1.66  0 0.83 -1.66  0 0.83 -1.66  0 0.83 -1.66"/>
  </keyframe>
</mujoco>
